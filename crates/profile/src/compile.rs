//! Writes a chain of profiles as the `memory.json` that the AXIVO framework loads.

use memkit_core::Problem;
use serde_json::{Map, Value, json};

use crate::Profile;
use crate::yaml::{self, Data, Node};

/// The values of `{{settings.a.b}}` placeholders.
#[derive(Debug, Default)]
pub struct Settings(Vec<(String, String)>);

impl Settings {
    pub fn parse(source: &str, content: &str) -> Result<Self, Problem> {
        let (file, mut settings) = (yaml::parse(source, content)?, Self::default());
        let Some(root) = file.get("settings") else {
            return Err(Problem::unreadable(
                source,
                "has no `settings` key",
                "start it with `settings:`, and indent the values under that",
            ));
        };
        settings.gather("settings", root);
        Ok(settings)
    }

    fn gather(&mut self, name: &str, node: &Node) {
        let text = |node: &Node| node.text().map_or_else(|| node.json().to_string(), str::to_owned);
        match &node.data {
            Data::Map(pairs) => {
                pairs.iter().for_each(|(key, node)| self.gather(&format!("{name}.{key}"), node))
            }
            Data::List(items) => self.0.push((
                format!("{{{{{name}}}}}"),
                items.iter().map(text).collect::<Vec<_>>().join(","),
            )),
            Data::Scalar(_) => self.0.push((format!("{{{{{name}}}}}"), text(node))),
        }
    }

    /// One pass, so that a value which holds a placeholder can't multiply.
    pub(crate) fn fill(&self, text: &str) -> String {
        let (mut filled, mut rest) = (String::new(), text);
        while let Some(at) = rest.find("{{") {
            let (placeholder, value) = self
                .0
                .iter()
                .find(|pair| rest[at..].starts_with(&pair.0))
                .map_or(("{", "{"), |pair| (&pair.0, &pair.1));
            filled.extend([&rest[..at], value]);
            rest = &rest[at + placeholder.len()..];
        }
        filled + rest
    }
}

/// Whether a key is about the profile, and so is left out of its tree.
pub(crate) fn is_dropped(key: &str) -> bool {
    matches!(key, "description" | "relations")
}

pub fn compile(chain: &[Profile], settings: &Settings) -> String {
    let compiled = chain.iter().map(|profile| {
        let mut object: Map<String, Value> = profile
            .tree
            .get("description")
            .map(|node| ("description".into(), node.json()))
            .into_iter()
            .collect();
        object.extend(mapping(&profile.tree, settings));
        if !profile.parents.is_empty() {
            object.insert(
                "inherits".into(),
                profile.parents.iter().map(|parent| parent.0.as_str()).collect(),
            );
        }
        (profile.name.clone(), Value::Object(object))
    });
    // The first key and the version are the framework's, which its loader expects.
    let file = json!({"framework-methodology": "Framework Memory Data", "memory": compiled.collect::<Map<_, _>>(), "version": "1.2.1"});
    format!("{file}\n")
}

fn mapping(node: &Node, settings: &Settings) -> Map<String, Value> {
    let leaf =
        |node: &Node| node.text().map_or_else(|| node.json(), |text| settings.fill(text).into());
    let value = |node: &Node| match &node.data {
        Data::Map(_) => Value::Object(mapping(node, settings)),
        Data::List(items) => items.iter().map(leaf).collect(),
        Data::Scalar(_) => leaf(node),
    };
    node.pairs()
        .iter()
        .filter(|pair| !is_dropped(&pair.0))
        .map(|(key, node)| (key.clone(), value(node)))
        .collect()
}
