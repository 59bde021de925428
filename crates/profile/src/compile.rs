//! Writes a chain of profiles as the `memory.json` that the AXIVO framework loads.

use serde_json::{Map, Value, json};

use crate::placeholders::Placeholders;
use crate::profile::{Profile, content};
use crate::yaml::{Data, Node};

/// The text of `memory.json`. Each profile is an object of its own, in the order of `chain`;
/// nothing is merged.
pub fn compile(chain: &[Profile], placeholders: &Placeholders) -> String {
    let mut memory = Map::new();
    for profile in chain {
        memory.insert(profile.name.clone(), compile_one(profile, placeholders));
    }

    // The first key and the version are the framework's, which its loader expects.
    let file = json!({
        "framework-methodology": "Framework Memory Data",
        "memory": memory,
        "version": "1.2.1",
    });
    format!("{file}\n")
}

/// The description as it is written, then the content, then the names of the parents.
fn compile_one(profile: &Profile, placeholders: &Placeholders) -> Value {
    let mut object = Map::new();
    if let Some(description) = profile.tree.get("description") {
        object.insert("description".into(), description.json());
    }

    object.extend(mapping(&profile.tree, placeholders));

    if !profile.parents.is_empty() {
        let names = profile.parents.iter().map(|parent| parent.name.as_str());
        object.insert("inherits".into(), names.collect());
    }
    Value::Object(object)
}

fn mapping(node: &Node, placeholders: &Placeholders) -> Map<String, Value> {
    let mut object = Map::new();
    for pair in content(node) {
        let value = match &pair.value.data {
            Data::Map(_) => Value::Object(mapping(&pair.value, placeholders)),
            Data::List(items) => items.iter().map(|item| leaf(item, placeholders)).collect(),
            Data::Scalar(_) => leaf(&pair.value, placeholders),
        };
        object.insert(pair.key.clone(), value);
    }
    object
}

/// Fills the placeholders of a string. Any other node is copied as it is, even a mapping in a list.
fn leaf(node: &Node, placeholders: &Placeholders) -> Value {
    match node.text() {
        Some(text) => placeholders.fill(text).into(),
        None => node.json(),
    }
}
