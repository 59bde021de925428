//! The arguments of the tool `edit`. A field's comment is its description in the tool's schema.

use anyhow::{Result, bail, ensure};
use memkit_core::{ListKey, Selector, When};

use memkit_kit::ops::edit::{Revision, Words};
use memkit_pack::Audience;
use rmcp::schemars;
use serde::Deserialize;
use serde_json::Value;

use super::arguments::{Checks, Matching};

#[derive(Deserialize, schemars::JsonSchema)]
pub(super) struct Edit {
    /// A path, path:line, or words that match just one entry.
    id: String,
    /// A new title. A note's file is renamed.
    title: Option<String>,
    /// What it says. Its why and its how stay.
    text: Option<String>,
    why: Option<String>,
    /// How to apply it.
    how: Option<String>,
    /// true makes it a standing rule, and false none.
    always: Option<bool>,
    /// For an open item: a date, or "friday".
    due: Option<String>,
    /// For a note: the last day on which it is recalled.
    expires: Option<String>,
    owner: Option<String>,
    /// true moves it out of the repository, for this user alone.
    #[serde(default)]
    private: bool,
    /// true moves a private entry into the repository. Only when the user asks for that.
    #[serde(default)]
    shared: bool,
    #[serde(flatten)]
    matching: Matching,
    #[serde(flatten)]
    checks: Checks,
    #[serde(flatten)]
    lists: Lists,
}

#[derive(Default, Deserialize, schemars::JsonSchema)]
#[serde(default)]
struct Lists {
    /// Cues to add.
    cues: Vec<String>,
    /// Keywords to add.
    keywords: Vec<String>,
    drop_cues: Vec<String>,
    drop_keywords: Vec<String>,
    drop_paths: Vec<String>,
    drop_commands: Vec<String>,
    /// Checks that don't work, each by its number in `show`.
    #[schemars(with = "Vec<String>")]
    drop_checks: Vec<Value>,
    /// Prompts that brought it up wrongly. Those like them no longer will.
    not_for: Vec<String>,
    /// Parts to take off: why, how, due, expires, owner or `not_for`.
    remove: Vec<String>,
}

impl Edit {
    pub(super) fn into_revision(self) -> Result<(Selector, Revision)> {
        let lists = self.lists;
        // Models fill the arguments that they have no use for with empty texts.
        let [title, text, why, how, due, expires, owner] =
            [self.title, self.text, self.why, self.how, self.due, self.expires, self.owner]
                .map(|value| value.filter(|words| !words.trim().is_empty()));

        let mut revision = Revision {
            words: Words { title, text, why, how, description: None },
            added: When { checks: self.checks.into(), ..self.matching.into() }
                .with(ListKey::Cues, lists.cues)
                .with(ListKey::Keywords, lists.keywords),
            dropped: When::of(ListKey::Cues, lists.drop_cues)
                .with(ListKey::Keywords, lists.drop_keywords)
                .with(ListKey::Paths, lists.drop_paths)
                .with(ListKey::Commands, lists.drop_commands),
            dropped_checks: lists.drop_checks.iter().map(as_text).collect(),
            always: self.always,
            due,
            expires,
            owner,
            not_for: lists.not_for,
            audience: self
                .private
                .then_some(Audience::Private)
                .or(self.shared.then_some(Audience::Shared)),

            ..Revision::default()
        };

        for part in &lists.remove {
            remove_part(&mut revision, part)?;
        }
        ensure!(!revision.is_empty(), "nothing was written: give a part to change, such as `text`");
        Ok((Selector::new(&self.id), revision))
    }
}

fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn remove_part(revision: &mut Revision, part: &str) -> Result<()> {
    let empty = Some(String::new());
    match part {
        "why" => revision.words.why = empty,
        "how" => revision.words.how = empty,
        "due" => revision.due = empty,
        "expires" => revision.expires = empty,
        "owner" => revision.owner = empty,
        "not_for" => revision.drops_not_for = true,
        _ => bail!(
            "nothing was written: `remove` takes why, how, due, expires, owner and not_for, not \
            `{part}`"
        ),
    }
    Ok(())
}
