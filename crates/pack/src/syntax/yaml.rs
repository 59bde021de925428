//! Front matter as a YAML parser reads it, for all that a reading line by line would get wrong.

use serde_json::{Map, Value};

/// Longer text is not taken for front matter.
const MAX_BYTES: usize = 64 << 10;

/// The keys and values of `text`, if it is valid YAML and has keys.
pub(super) fn mapping(text: &str) -> Option<Map<String, Value>> {
    if text.len() > MAX_BYTES {
        return None;
    }
    serde_saphyr::from_str(text).ok().filter(|keys: &Map<String, Value>| !keys.is_empty())
}

/// The value of `text`, or on one line why it is not valid YAML.
pub(super) fn value(text: &str) -> Result<Value, String> {
    if text.len() > MAX_BYTES {
        return Err("it is too long".into());
    }
    serde_saphyr::from_str(text).map_err(|error| {
        let error = error.without_snippet().to_string();
        error.lines().next().unwrap_or("").split(" at line ").next().unwrap_or("").to_owned()
    })
}

/// A scalar `value` as text. `None` for a list, a mapping or null.
pub(super) fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().to_owned()),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        Value::Null | Value::Array(_) | Value::Object(_) => None,
    }
}
