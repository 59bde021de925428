//! Changes the values in a JSON file, and keeps the formatting of all that stays.

use anyhow::{Context, Result};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// `text`, which is a JSON object or empty, with `values` in place of its own.
pub(super) fn rewrite(text: &str, values: &Map<String, Value>) -> Result<String> {
    let root = CstRootNode::parse(text, &ParseOptions::default())?;
    match root.object_value() {
        Some(object) if !object.properties().is_empty() || text.contains('/') => {
            update_object(&object, values)?;
        }
        // There is no formatting to keep.
        _ => return Ok(serde_json::to_string_pretty(values)? + "\n"),
    }
    Ok(root.to_string())
}

/// Reads JSON that may have comments.
pub(super) fn with_comments<T: DeserializeOwned>(text: &str) -> Option<T> {
    jsonc_parser::parse_to_serde_value(text, &ParseOptions::default()).ok()
}

fn update_object(object: &CstObject, values: &Map<String, Value>) -> Result<()> {
    let mut properties = Vec::new();
    for property in object.properties() {
        let name = property.decoded_name().context("a key can't be read")?;
        if values.contains_key(&name) {
            properties.push((name, property));
        } else {
            property.remove();
        }
    }

    for (name, value) in values {
        // Of two keys with one name, it is the last that counts.
        match properties.iter().rfind(|(own, _)| own == name) {
            Some((_, property)) => match property.value() {
                Some(node) if update_in_place(&node, value)? => {}
                _ => property.set_value(input(value)),
            },
            None => spread_lists(&object.append(name, input(value))),
        }
    }
    Ok(())
}

/// Updates `node` to `value`. Returns `false` if the node must be replaced instead.
fn update_in_place(node: &CstNode, value: &Value) -> Result<bool> {
    if has_value(node, value) {
        return Ok(true);
    }
    match (value, node.as_object(), node.as_array()) {
        (Value::Object(values), Some(object), _) => update_object(&object, values)?,
        (Value::Array(values), _, Some(array)) => update_array(&array, values)?,
        _ => return Ok(false),
    }
    Ok(true)
}

/// Our changes take items out of a list, change one, or add some at its end. None reorders it.
fn update_array(array: &CstArray, values: &[Value]) -> Result<()> {
    let elements = array.elements();
    let mut rest = values;
    for (at, element) in elements.iter().enumerate() {
        let stays = match rest.first() {
            None => false,
            Some(value) if has_value(element, value) => true,
            // The next value is a later element, so this one was taken out.
            Some(value) if elements[at + 1..].iter().any(|later| has_value(later, value)) => false,
            Some(value) => update_in_place(element, value)?,
        };
        if stays {
            rest = &rest[1..];
        } else {
            element.clone().remove();
        }
    }

    for value in rest {
        array.append(input(value));
    }
    Ok(())
}

/// Gives each item of a new property's lists a line, as a whole new file has them.
fn spread_lists(property: &CstObjectProp) {
    let Some(node) = property.value() else { return };
    if let Some(array) = node.as_array().filter(|array| array.elements().len() > 1) {
        array.ensure_multiline();
    }
    for inner in node.as_object().iter().flat_map(CstObject::properties) {
        spread_lists(&inner);
    }
}

fn has_value(node: &CstNode, value: &Value) -> bool {
    with_comments::<Value>(&node.to_string()).is_some_and(|own| own == *value)
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(object) => CstInputValue::Object(
            object.iter().map(|(name, value)| (name.clone(), input(value))).collect(),
        ),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[track_caller]
    fn check(before: &str, values: &Value, after: &str) {
        assert_eq!(rewrite(before, values.as_object().unwrap()).unwrap(), after);
        assert_eq!(serde_json::from_str::<Value>(after).unwrap(), *values);
    }

    #[test]
    fn a_new_file_is_pretty() {
        check("", &json!({"a": [1]}), "{\n  \"a\": [\n    1\n  ]\n}\n");
        check("{}", &json!({"a": 1}), "{\n  \"a\": 1\n}\n");
    }

    #[test]
    fn what_stays_keeps_its_spelling_and_its_spaces() {
        check(
            "{\n\t\"a\" :  1.50,\n\n\t\"b\": [\"\\u00e9\",2]\n}",
            &json!({"a": 1.5, "b": ["é", 2], "c": {"d": ["x", "y"]}}),
            "{\n\t\"a\" :  1.50,\n\n\t\"b\": [\"\\u00e9\",2],\n\t\"c\": {\n\t\t\"d\": [\n\
            \t\t\t\"x\",\n\t\t\t\"y\"\n\t\t]\n\t}\n}",
        );
    }

    #[test]
    fn items_go_change_and_come() {
        let before = r#"{"a": [{"x": 1}, {"y":2}, "z"]}"#;
        check(before, &json!({"a": [{"x": 1}, "z"]}), r#"{"a": [{"x": 1}, "z"]}"#);
        check(before, &json!({"a": [{"x": 3}, {"y": 2}]}), r#"{"a": [{"x": 3}, {"y":2}]}"#);
        check(r#"{"a": [1, 2]}"#, &json!({"a": [1, "C:\\\"\n"]}), r#"{"a": [1, "C:\\\"\n"]}"#);
    }

    #[test]
    fn of_two_keys_with_one_name_the_last_is_changed() {
        check(r#"{"a": 1, "a": 2}"#, &json!({"a": 3}), r#"{"a": 1, "a": 3}"#);
    }
}
