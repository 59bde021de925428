//! Parses a tool's arguments as models really send them.
//!
//! A value in another form that can mean only one thing is taken: `"5"` for 5, a list as a string,
//! `null` for nothing. An argument that a writing tool doesn't have is refused, since what it holds
//! would be lost.

use std::borrow::Cow;
use std::marker::PhantomData;

use anyhow::{Result, anyhow, bail};
use rmcp::schemars::{self, JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

/// Names that models guess for an argument, each with the real one.
const SYNONYMS: [(&str, &str); 9] = [
    ("body", "text"),
    ("content", "text"),
    ("message", "text"),
    ("entry", "text"),
    ("name", "title"),
    ("reason", "why"),
    ("tags", "cues"),
    ("deadline", "due"),
    ("supersedes", "replaces"),
];
/// One client adds this argument to every tool call.
const CLIENT_ARGUMENT: &str = "wait_for_previous";

/// Unparsed arguments that advertise the schema of `T`.
#[derive(Deserialize)]
#[serde(transparent, bound = "")]
pub(super) struct Lenient<T> {
    arguments: Map<String, Value>,
    #[serde(skip)]
    shape: PhantomData<T>,
}

impl<T: JsonSchema + DeserializeOwned> Lenient<T> {
    /// Parses the arguments, ignoring unknown ones. For tools that only read.
    pub(super) fn parse(self) -> Result<T> {
        let known = properties::<T>();
        let mut arguments = Map::new();
        for (name, value) in self.arguments.into_iter().filter(|(_, value)| !value.is_null()) {
            let coerced = known.get(&name).and_then(|schema| converted(&value, &schema["type"]));
            arguments.insert(name, coerced.unwrap_or(value));
        }
        let names = names(&known);
        serde_json::from_value(arguments.into())
            .map_err(|error| anyhow!("{error}; the arguments are {names}"))
    }

    /// Parses the arguments, refusing unknown ones. For tools that write.
    pub(super) fn parse_strict(self) -> Result<T> {
        let known = properties::<T>();
        for (name, value) in &self.arguments {
            let is_empty = value.is_null() || *value == json!("") || *value == json!([]);
            if known.contains_key(name)
                || is_empty
                || name.starts_with('_')
                || name == CLIENT_ARGUMENT
            {
                continue;
            }
            let plural = format!("{name}s");
            let synonyms = SYNONYMS.iter().filter(|(guess, _)| guess == name);
            let mut candidates = synonyms.map(|&(_, real)| real).chain([plural.as_str()]);
            let advice = match candidates.find(|&real| known.contains_key(real)) {
                Some(real) => format!("use `{real}`"),
                None => format!("there are {}", names(&known)),
            };
            bail!("nothing was written: there is no argument `{name}`; {advice}");
        }
        self.parse()
    }
}

impl<T: JsonSchema> JsonSchema for Lenient<T> {
    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        T::json_schema(generator)
    }
}

fn properties<T: JsonSchema>() -> Map<String, Value> {
    let schema = schemars::schema_for!(T);
    schema.get("properties").and_then(Value::as_object).cloned().unwrap_or_default()
}

fn names(known: &Map<String, Value>) -> String {
    known.keys().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

/// Converts `value` to the JSON Schema type `wanted`. `None` if it needn't or can't be converted.
fn converted(value: &Value, wanted: &Value) -> Option<Value> {
    // An optional argument has `["string", "null"]`.
    match (wanted.as_str().or(wanted[0].as_str())?, value) {
        ("array", Value::String(text)) => Some(
            serde_json::from_str::<Vec<String>>(text).map_or_else(|_| json!([text]), Value::from),
        ),
        ("integer" | "boolean", Value::String(text)) => {
            serde_json::from_str(&text.to_lowercase()).ok()
        }
        ("integer", Value::Number(number)) => {
            Some(json!(number.as_f64().filter(|n| *n >= 0.0)? as u64))
        }
        ("string", Value::Number(number)) => Some(json!(number.to_string())),
        _ => None,
    }
}
