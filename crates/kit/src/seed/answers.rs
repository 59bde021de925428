//! The answers to the interview, and the two files that are made from them.

use anyhow::{Context, Result, ensure};
use memkit_core::{Entry, Kind, Status, text};
use memkit_pack::seed::{Section, SeedFile};
use memkit_pack::{list, note};
use serde::{Deserialize, Deserializer};
use serde_json::json;

use crate::{Kit, input};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Answers {
    pub project: String,
    pub name: String,
    pub short_name: String,
    pub owner: String,
    pub mandate: String,
    #[serde(default, deserialize_with = "one_or_many")]
    pub access: Vec<String>,
    #[serde(default, deserialize_with = "one_or_many")]
    pub sections: Vec<String>,
    #[serde(default)]
    pub phase: String,
    #[serde(default, deserialize_with = "one_or_many")]
    pub scope: Vec<String>,
    #[serde(default, deserialize_with = "one_or_many")]
    pub flags: Vec<String>,
    #[serde(default, deserialize_with = "one_or_many")]
    pub decisions: Vec<String>,
}

/// A string, a list of them, or a table such as `{ in = "…", out = "…" }`.
fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    fn flatten(value: toml::Value) -> Vec<String> {
        match value {
            toml::Value::String(one) => vec![one],
            toml::Value::Array(many) => {
                many.into_iter().map(|item| flatten(item).join("; ")).collect()
            }
            toml::Value::Table(table) => table
                .into_iter()
                .map(|(key, value)| format!("{key}: {}", flatten(value).join("; ")))
                .collect(),
            other => vec![serde_json::to_string(&other).unwrap_or_default()],
        }
    }
    toml::Value::deserialize(deserializer).map(flatten)
}

impl Answers {
    /// Reads the TOML in the file `name`.
    pub fn parse(name: &str, content: &str) -> Result<Self> {
        toml::from_str(content).map_err(|error| {
            let line = text::line_at(content, error.span().map_or(0, |span| span.start));
            anyhow::anyhow!(
                "{name}:{line}: {}; it needs project, name, short_name, owner and mandate, each one string",
                error.message()
            )
        })
    }

    /// The names and the texts of the memory file and the standing prompt.
    pub(crate) fn files(&self, kit: &Kit) -> Result<[(String, String); 2]> {
        let required = [
            ("project", &self.project),
            ("name", &self.name),
            ("short_name", &self.short_name),
            ("owner", &self.owner),
            ("mandate", &self.mandate),
        ];
        let mut values = serde_json::Map::new();
        for (key, value) in required {
            values.insert(
                key.into(),
                input::list(key, std::slice::from_ref(value))?
                    .pop()
                    .with_context(|| format!("the answer for `{key}` is empty; give one"))?
                    .into(),
            );
        }
        let short = self.short_name.trim();
        ensure!(
            short.len() <= 60
                && short.chars().all(|sign| sign.is_alphanumeric() || "-_ ".contains(sign)),
            "short_name `{short}` can't be part of a file name; use letters, digits, - and _"
        );
        let short = if short.contains(' ') { note::slug(short) } else { short.to_owned() };
        values.insert("short_name".into(), json!(short));
        values.insert("access".into(), json!(input::list("access", &self.access)?.join("; ")));
        Ok([
            (format!("mem_{short}.md"), self.memory_file(kit)?),
            (format!("prompt_{short}.md"), kit.render("seed/prompt.md", values.into())?),
        ])
    }

    pub(crate) fn memory_file(&self, kit: &Kit) -> Result<String> {
        let mut sections = input::list("a section", &self.sections)?;
        sections.retain(|heading| Section::named(heading) == Section::Own);
        let [name, project, phase] = [&self.name, &self.project, &self.phase]
            .map(|value| input::clean("an answer", &text::one_line(value)));
        let mut content = kit.render(
            "seed/mem.md",
            json!({"name": name?, "project": project?, "phase": phase?, "sections": sections}),
        )?;
        for (section, kind, answers) in [
            (Section::Scope, Kind::Note, &self.scope),
            (Section::Flags, Kind::Waiting, &self.flags),
            (Section::Decisions, Kind::Decision, &self.decisions),
        ] {
            for body in input::list("an answer", answers)? {
                // What was known before the first session has no date of ours, and is not minor.
                let read = list::read_one(&body, kind).unwrap_or(Entry {
                    kind,
                    body,
                    status: if kind == Kind::Waiting { Status::Open } else { Status::Final },
                    ..Entry::default()
                });
                let date = if kind == Kind::Waiting {
                    Some(kit.env.today().to_string())
                } else {
                    read.date.clone()
                };
                content = SeedFile::new(&content).with_item(
                    section,
                    Some("major"),
                    &list::render(
                        &Entry { date, ..read },
                        if kind == Kind::Decision {
                            memkit_pack::format::Weight::Major
                        } else {
                            memkit_pack::format::Weight::Minor
                        },
                    ),
                );
            }
        }
        Ok(content)
    }
}
