//! Takes a tool's arguments as models really send them.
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

/// Other names for our arguments, each with ours.
const MEANT: [(&str, &str); 9] = [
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
/// A client adds this to the arguments of every tool.
const CLIENTS_OWN: &str = "wait_for_previous";

/// Arguments that have the schema of `T`, and are not yet read.
#[derive(Deserialize)]
#[serde(transparent, bound = "")]
pub(super) struct Given<T> {
    arguments: Map<String, Value>,
    #[serde(skip)]
    shape: PhantomData<T>,
}

impl<T: JsonSchema + DeserializeOwned> Given<T> {
    /// For a tool that only reads.
    pub(super) fn read(self) -> Result<T> {
        let known = properties::<T>();
        let mut arguments = Map::new();
        for (name, value) in self.arguments.into_iter().filter(|(_, value)| !value.is_null()) {
            let value = known
                .get(&name)
                .and_then(|schema| converted(&value, &schema["type"]))
                .unwrap_or(value);
            arguments.insert(name, value);
        }
        let names = names(&known);
        serde_json::from_value(arguments.into())
            .map_err(|error| anyhow!("{error}; the arguments are {names}"))
    }

    /// For a tool that writes.
    pub(super) fn read_all(self) -> Result<T> {
        let known = properties::<T>();
        for (name, value) in &self.arguments {
            let is_empty = value.is_null() || *value == json!("") || *value == json!([]);
            if known.contains_key(name) || is_empty || name.starts_with('_') || name == CLIENTS_OWN
            {
                continue;
            }
            let synonym =
                MEANT.iter().find(|(other, _)| other == name).map(|(_, ours)| (*ours).to_owned());
            let mut candidates = synonym.into_iter().chain([format!("{name}s")]);
            match candidates.find(|ours| known.contains_key(ours)) {
                Some(ours) => {
                    bail!("nothing was written: there is no argument `{name}`; use `{ours}`")
                }
                None => bail!(
                    "nothing was written: there is no argument `{name}`; there are {}",
                    names(&known)
                ),
            }
        }
        self.read()
    }
}

impl<T: JsonSchema> JsonSchema for Given<T> {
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

/// `value` as the schema's `wanted` type, if it isn't that and can be made it.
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
