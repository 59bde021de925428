//! How a [`Check`] is written: read from JSON or parsed YAML, and given back as JSON or as YAML.

use std::fmt;

use serde_json::{Map, Value};
use strum::VariantArray;

use super::check::{Check, StepKind, StepPattern, Unreadable};
use super::guard::Guard;
use super::text_pattern::TextPattern;

const KINDS: &str = "`run`, `edit`, `create`, `read`, `tool`, `reply` or `prompt`";
/// The words that YAML reads as something other than text.
const YAML_WORDS: [&str; 9] = ["true", "false", "null", "yes", "no", "on", "off", "y", "n"];

impl Check {
    /// The checks in the value of `checks`: a list of them, or just one. None is left out: one that
    /// can't be read has a [`Check::fault`].
    pub fn list_from_json(value: &Value) -> Vec<Self> {
        one_or_many(value).iter().filter(|check| !check.is_null()).map(Self::from_json).collect()
    }

    pub fn from_json(value: &Value) -> Self {
        read_check(value).unwrap_or_else(|cause| Self {
            unreadable: Some(Unreadable { json: value.to_string(), cause }),
            ..Self::default()
        })
    }

    /// A check that is kept as the `text` that it was written in.
    pub fn unreadable(text: &str, cause: String) -> Self {
        let json = Value::from(text).to_string();
        Self { unreadable: Some(Unreadable { json, cause }), ..Self::default() }
    }

    pub fn to_json(&self) -> Value {
        if let Some(Unreadable { json, .. }) = &self.unreadable {
            return serde_json::from_str(json).unwrap_or_default();
        }
        let mut keys = Map::new();
        for (key, steps) in [("at", &self.at), ("after", &self.after), ("unless", &self.unless)] {
            insert_shortest(&mut keys, key, steps.iter().map(StepPattern::to_json).collect());
        }
        if self.guard != Guard::Once {
            keys.insert("guard".into(), self.guard.to_string().into());
        }
        keys.into()
    }

    /// The check as an item of a YAML list, a line for each key, with no bullet and no indent.
    pub fn yaml_lines(&self) -> Vec<String> {
        match self.to_json() {
            Value::Object(keys) if !keys.is_empty() => yaml_pairs(&keys),
            other => vec![inline_yaml(&other)],
        }
    }
}

/// YAML on one line: `{at: {run: git push}, guard: ask}`.
impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.to_json() {
            Value::String(written) => f.write_str(&crate::text::one_line(&written)),
            json => f.write_str(&inline_yaml(&json)),
        }
    }
}

impl StepPattern {
    fn to_json(&self) -> Value {
        let mut keys = Map::new();
        let texts = |texts: &[String]| texts.iter().map(|text| text.as_str().into()).collect();
        let patterns = |all: &[TextPattern]| all.iter().map(|one| one.as_str().into()).collect();
        let values = if self.kind.is_message() { vec![true.into()] } else { texts(&self.values) };
        insert_shortest(&mut keys, self.kind.into(), values);
        insert_shortest(&mut keys, "has", patterns(&self.has));
        insert_shortest(&mut keys, "lacks", patterns(&self.lacks));
        keys.into()
    }
}

fn read_check(value: &Value) -> Result<Check, String> {
    let keys = value.as_object().ok_or("it has no keys")?;
    let mut check = Check::default();
    for (key, value) in keys {
        match key.to_lowercase().as_str() {
            "at" => check.at = read_steps(key, value)?,
            "after" => check.after = read_steps(key, value)?,
            "unless" => check.unless = read_steps(key, value)?,
            "guard" => check.guard = read_guard(value)?,
            "has" | "lacks" => return Err(format!("`{key}` belongs inside the step it narrows")),
            _ => return Err(format!("`{key}` is none of `at`, `after`, `unless` and `guard`")),
        }
    }
    if check.at.is_empty() {
        return Err("it has no `at`, the step to stop".into());
    }
    Ok(check)
}

fn read_guard(value: &Value) -> Result<Guard, String> {
    let word = if value.is_null() { Some("once") } else { value.as_str() }.unwrap_or_default();
    let known = Guard::VARIANTS.iter().find(|guard| word.eq_ignore_ascii_case(&guard.to_string()));
    known.copied().ok_or_else(|| "its `guard` is neither `ask` nor `deny`".into())
}

fn read_steps(key: &str, value: &Value) -> Result<Vec<StepPattern>, String> {
    let steps = one_or_many(value).iter().filter(|step| !step.is_null());
    steps.map(|step| read_step(step).map_err(|cause| format!("under `{key}`, {cause}"))).collect()
}

fn read_step(value: &Value) -> Result<StepPattern, String> {
    let no_kind = || format!("a step needs one of the keys {KINDS}");
    let (mut named, mut has, mut lacks) = (None, Vec::new(), Vec::new());
    for (key, value) in value.as_object().ok_or_else(no_kind)? {
        let key = key.to_lowercase();
        match (key.as_str(), key.parse::<StepKind>(), &named) {
            ("has", ..) => has = read_patterns(&key, value)?,
            ("lacks", ..) => lacks = read_patterns(&key, value)?,
            (_, Ok(kind), None) => named = Some((kind, read_values(kind, value)?)),
            (_, Ok(_), Some((first, _))) => {
                return Err(format!("`{first}` and `{key}` are two steps, which need a list"));
            }
            (_, Err(_), _) if value.is_null() => {
                return Err(format!("`{key}` stands alone; a value with a comma needs quotes"));
            }
            (_, Err(_), _) => return Err(format!("`{key}` is not `has`, `lacks`, {KINDS}")),
        }
    }
    let (kind, values) = named.ok_or_else(no_kind)?;
    Ok(StepPattern { kind, values, has, lacks })
}

fn read_values(kind: StepKind, value: &Value) -> Result<Vec<String>, String> {
    if !kind.is_message() {
        let values = read_texts(kind.into(), value)?;
        return Ok(values.iter().map(|value| value.trim().to_owned()).collect());
    }
    let is_true = value == true || value.as_str().is_some_and(|it| it.eq_ignore_ascii_case("true"));
    let cause = || format!("`{kind}` takes only `true`, and words go in `has`");
    is_true.then(Vec::new).ok_or_else(cause)
}

fn read_patterns(key: &str, value: &Value) -> Result<Vec<TextPattern>, String> {
    Ok(read_texts(key, value)?.iter().map(|source| TextPattern::new(source)).collect())
}

fn read_texts(key: &str, value: &Value) -> Result<Vec<String>, String> {
    let text = |value: &Value| match value {
        // YAML's `|` and `>` end a text with a line end that nobody meant.
        Value::String(text) if text.trim().is_empty() && text.contains('\n') => Ok(text.clone()),
        Value::String(text) if !text.is_empty() => Ok(text.trim_end_matches('\n').to_owned()),
        // YAML reads `3.10` as 3.1.
        Value::Number(number) if !number.is_f64() => Ok(number.to_string()),
        Value::String(_) | Value::Null => Err(format!("`{key}` is empty; a `#` needs quotes")),
        _ => Err(format!("`{key}` is not text; put it in quotes")),
    };
    match one_or_many(value) {
        [] => Err(format!("`{key}` is empty")),
        values => values.iter().map(text).collect(),
    }
}

fn one_or_many(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// Leaves out a key with no values, and the list around a single one.
fn insert_shortest(keys: &mut Map<String, Value>, key: &str, mut values: Vec<Value>) {
    let value = if values.len() > 1 { Some(values.into()) } else { values.pop() };
    keys.extend(value.map(|value| (key.to_owned(), value)));
}

fn inline_yaml(value: &Value) -> String {
    match value {
        Value::Object(keys) => format!("{{{}}}", yaml_pairs(keys).join(", ")),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(inline_yaml).collect::<Vec<_>>().join(", "))
        }
        Value::String(text) => yaml_text(text),
        Value::Null | Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}

fn yaml_pairs(keys: &Map<String, Value>) -> Vec<String> {
    keys.iter().map(|(key, value)| format!("{}: {}", yaml_text(key), inline_yaml(value))).collect()
}

/// Single quotes are preferred, since they leave a pattern's backslashes alone.
fn yaml_text(text: &str) -> String {
    let is_plain = text.starts_with(|ch: char| ch.is_ascii_alphabetic())
        && !text.ends_with(' ')
        && text.chars().all(|ch| ch.is_ascii_alphanumeric() || " _./-".contains(ch))
        && !YAML_WORDS.contains(&text.to_lowercase().as_str());
    if is_plain {
        text.to_owned()
    } else if text.contains(char::is_control) {
        Value::from(text).to_string()
    } else {
        format!("'{}'", text.replace('\'', "''"))
    }
}

#[cfg(test)]
mod tests;
