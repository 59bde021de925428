//! The values that fill `{{settings.a.b}}` in a profile.

use memkit_core::Problem;

use crate::yaml::{self, Data, Node};

/// The key that holds the values, which is also the first part of each placeholder's name.
const ROOT: &str = "settings";

#[derive(Debug, Default)]
pub struct Placeholders {
    /// Each placeholder with its braces, such as `{{settings.a.b}}`, and its value.
    known: Vec<(String, String)>,
}

impl Placeholders {
    /// Reads a file such as `settings: {a: {b: value}}`. `source` names it in a problem.
    pub fn parse(source: &str, content: &str) -> Result<Self, Problem> {
        let file = yaml::parse(source, content)?;
        let Some(root) = file.get(ROOT) else {
            let remedy = "start it with `settings:`, and indent the values under that";
            return Err(Problem::unreadable(source, "has no `settings` key", remedy));
        };

        let mut placeholders = Self::default();
        placeholders.gather(ROOT, root);
        Ok(placeholders)
    }

    /// Adds a placeholder for each scalar or list under `node`. A list's items are joined by
    /// commas.
    fn gather(&mut self, name: &str, node: &Node) {
        let value = match &node.data {
            Data::Map(pairs) => {
                for pair in pairs {
                    self.gather(&format!("{name}.{}", pair.key), &pair.value);
                }
                return;
            }
            Data::List(items) => items.iter().map(as_text).collect::<Vec<_>>().join(","),
            Data::Scalar(_) => as_text(node),
        };
        self.known.push((["{{", name, "}}"].concat(), value));
    }

    /// `text` with the known placeholders filled in; others stay as they are. It takes one pass, so
    /// that a value which holds a placeholder can't multiply.
    pub(crate) fn fill(&self, text: &str) -> String {
        let mut filled = String::new();
        let mut rest = text;
        while let Some(at) = rest.find("{{") {
            filled += &rest[..at];
            rest = &rest[at..];

            if let Some((name, value)) = self.known.iter().find(|(name, _)| rest.starts_with(name))
            {
                filled += value;
                rest = &rest[name.len()..];
            } else {
                // One brace only, for the next may open a placeholder: `{{{settings.a}}}`.
                filled.push('{');
                rest = &rest[1..];
            }
        }
        filled + rest
    }
}

fn as_text(node: &Node) -> String {
    node.text().map_or_else(|| node.json().to_string(), str::to_owned)
}
