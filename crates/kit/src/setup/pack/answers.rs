//! The answers to the `seed` layout's interview, and the two files that are made from them.

use anyhow::{Result, anyhow, ensure};
use memkit_core::{Entry, Kind, Status, text};
use memkit_pack::format::seed::{Section, SeedFile};
use memkit_pack::format::{Weight, list, note};
use serde::{Deserialize, Deserializer};
use serde_json::json;

use crate::kit::Kit;
use crate::templates;

const MAX_SHORT_NAME_BYTES: usize = 60;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Answers {
    pub project: String,
    /// The assistant's name, and the one that its files get.
    pub name: String,
    pub short_name: String,
    pub owner: String,
    /// The assistant's job.
    pub mandate: String,
    #[serde(default, deserialize_with = "one_or_many")]
    pub access: Vec<String>,
    /// The headings of reference sections.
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

pub(super) struct SeedFiles {
    /// The short name as it appears in the files' names.
    pub short_name: String,
    pub memory: String,
    pub prompt: String,
}

impl Answers {
    /// Reads the TOML in the file `name`.
    pub fn parse(name: &str, content: &str) -> Result<Self> {
        toml::from_str(content).map_err(|error| {
            let line = text::line_at(content, error.span().map_or(0, |span| span.start));
            anyhow!(
                "{name}:{line}: {}; it needs project, name, short_name, owner and mandate, each \
                one string",
                error.message()
            )
        })
    }

    pub(super) fn files(&self, kit: &Kit) -> Result<SeedFiles> {
        let mut values = json!({});
        for (key, answer) in [
            ("project", &self.project),
            ("name", &self.name),
            ("short_name", &self.short_name),
            ("owner", &self.owner),
            ("mandate", &self.mandate),
        ] {
            let answer = kit.input.line(key, answer)?;
            ensure!(!answer.is_empty(), "the answer for `{key}` is empty; give one");
            values[key] = json!(answer);
        }

        let short_name = self.file_name()?;
        values["short_name"] = json!(short_name);
        values["access"] = json!(kit.input.list("access", &self.access)?.join("; "));
        let mut sections = kit.input.list("a section", &self.sections)?;
        sections.retain(|heading| Section::named(heading) == Section::Own);
        values["sections"] = json!(sections);
        values["phase"] = json!(kit.input.line("an answer", &self.phase)?);

        let memory =
            self.with_initial_items(kit, kit.render(templates::SEED_MEMORY, values.clone())?)?;
        Ok(SeedFiles { short_name, memory, prompt: kit.render(templates::SEED_PROMPT, values)? })
    }

    fn file_name(&self) -> Result<String> {
        let short = self.short_name.trim();
        let is_plain = short.chars().all(|c| c.is_alphanumeric() || "-_ ".contains(c));
        ensure!(
            is_plain && short.len() <= MAX_SHORT_NAME_BYTES,
            "short_name `{short}` can't be part of a file name; use letters, digits, - and _"
        );
        Ok(if short.contains(' ') { note::slug(short) } else { short.to_owned() })
    }

    /// `memory` with the scope, the flags and the decisions. A decision from before the first
    /// session gets no date of ours, and is not minor.
    fn with_initial_items(&self, kit: &Kit, mut memory: String) -> Result<String> {
        for (section, kind, answers) in [
            (Section::Scope, Kind::Note, &self.scope),
            (Section::Flags, Kind::Waiting, &self.flags),
            (Section::Decisions, Kind::Decision, &self.decisions),
        ] {
            let weight = if kind == Kind::Decision { Weight::Major } else { Weight::Minor };
            for answer in kit.input.list("an answer", answers)? {
                let item = list::render(&entry_of(kit, answer, kind), weight);
                memory = SeedFile::new(&memory).with_item(section, Some("major"), &item);
            }
        }
        Ok(memory)
    }
}

/// An answer may have fields, as an item does: `Find a mill (owner: Sam)`.
fn entry_of(kit: &Kit, answer: String, kind: Kind) -> Entry {
    let status = if kind == Kind::Waiting { Status::Open } else { Status::Final };
    let plain = Entry { kind, body: answer, status, ..Entry::default() };
    let mut entry = list::read_one(&plain.body, kind).unwrap_or(plain);
    if kind == Kind::Waiting {
        entry.date = Some(kit.env.today().to_string());
    }
    entry
}

/// A string, a list of them, or a table such as `{ in = "…", out = "…" }`.
fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    toml::Value::deserialize(deserializer).map(lines_of)
}

fn lines_of(value: toml::Value) -> Vec<String> {
    let joined = |value| lines_of(value).join("; ");
    match value {
        toml::Value::String(one) => vec![one],
        toml::Value::Array(many) => many.into_iter().map(joined).collect(),
        toml::Value::Table(table) => {
            table.into_iter().map(|(key, value)| format!("{key}: {}", joined(value))).collect()
        }
        other => vec![serde_json::to_string(&other).unwrap_or_default()],
    }
}
