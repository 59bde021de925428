//! The values that fill `{{settings.a.b}}` in a profile.

use memkit_core::Problem;

use crate::yaml::{self, Data, Node};

/// The key that holds the values, which is also the first part of each placeholder's name.
const ROOT: &str = "settings";

#[derive(Debug, Default)]
pub struct Placeholders {
    known: Vec<Placeholder>,
}

#[derive(Debug)]
struct Placeholder {
    /// With its braces: `{{settings.a.b}}`.
    written: String,
    value: String,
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

    /// A mapping has no value of its own, and a list's is its items with commas between.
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
        self.known.push(Placeholder { written: ["{{", name, "}}"].concat(), value });
    }

    /// `text` with the known placeholders filled in; others stay as they are. It takes one pass, so
    /// that a value which holds a placeholder can't multiply.
    pub(crate) fn fill(&self, text: &str) -> String {
        let mut filled = String::new();
        let mut rest = text;
        while let Some(at) = rest.find("{{") {
            filled += &rest[..at];
            rest = &rest[at..];

            if let Some(found) = self.known.iter().find(|known| rest.starts_with(&known.written)) {
                filled += &found.value;
                rest = &rest[found.written.len()..];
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
