//! The arguments of each tool. A field's comment is its description in the tool's schema.

use anyhow::{Error, Result};
use memkit_core::{Check, Entry, ListKey, NoteType, Selector, Status, When};
use memkit_kit::ops::fact::Fact;
use memkit_kit::ops::wait::NewItem;
use memkit_pack::Audience;
use memkit_pack::syntax::checks;
use rmcp::schemars;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::lookup::Within;

#[derive(Deserialize, schemars::JsonSchema)]
pub(super) struct Search {
    pub query: String,
    /// How many results. Default: 5.
    pub limit: Option<usize>,
    /// Search the archive instead.
    #[serde(default)]
    archive: bool,
    /// Search past conversations instead.
    #[serde(default)]
    sessions: bool,
}

#[derive(Deserialize, schemars::JsonSchema)]
pub(super) struct Id {
    /// A path, path:line, or words that match just one entry.
    pub id: String,
}

#[derive(Deserialize, schemars::JsonSchema)]
pub(super) struct Log {
    pub text: String,
    /// true keeps it out of the repository. For what is about this person or this machine.
    #[serde(default)]
    pub private: Private,
}

#[derive(Default, Deserialize, schemars::JsonSchema)]
#[serde(default)]
pub(super) struct Matching {
    /// Globs of files that bring it up, such as src/billing/**.
    paths: Vec<String>,
    /// Commands that bring it up, such as "git push".
    commands: Vec<String>,
}

#[derive(Default, Deserialize, schemars::JsonSchema)]
#[serde(default)]
pub(super) struct Checks {
    /// Checks to add, for a firm rule with a plain sign. Each stops the step `at`, if given only
    /// `after` another or `unless` another came first. A step has one of run (a command), edit,
    /// create, read (globs), tool (a name), reply: true (the turn's end) or prompt: true (the
    /// user's last), and may be narrowed by the regexes `has` and `lacks`. Such as
    /// {"at": {"run": "git push"}, "unless": {"run": "make lint"}} or
    /// {"at": {"edit": "*.ts", "has": ": any"}}. A call passes when sent again, unless the check
    /// has "guard": "ask" or "deny".
    #[schemars(schema_with = "checks_schema")]
    checks: Value,
}

/// Each key is listed, since some clients refuse an object that has no properties.
fn checks_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    let (text, flag) = (json!({"type": "string"}), json!({"type": "boolean"}));
    let step = json!({"type": "object", "properties": {
        "run": text, "edit": text, "create": text, "read": text, "tool": text,
        "reply": flag, "prompt": flag, "has": text, "lacks": text,
    }});
    let guard = json!({"type": "string", "enum": ["once", "ask", "deny"]});
    let keys = json!({"at": step, "after": step, "unless": step, "guard": guard});
    schemars::json_schema!({
        "type": "array",
        "items": {"type": "object", "properties": keys, "required": ["at"]},
    })
}

#[derive(Deserialize, schemars::JsonSchema)]
pub(super) struct Note {
    title: String,
    /// What it says. Default: the title.
    text: Option<String>,
    /// The reason, if the user gave one.
    why: Option<String>,
    /// How to apply it.
    how: Option<String>,
    /// user, feedback (the default), project, reference or decision.
    #[serde(rename = "type", default)]
    #[schemars(with = "String", skip_serializing_if = "Option::is_none")]
    #[schemars(extend("enum" = NoteType::KNOWN))]
    note_type: Option<String>,
    /// Five things the user might type when it matters, in words the note doesn't use.
    #[serde(default)]
    cues: Vec<String>,
    /// Words that always bring it up.
    #[serde(default)]
    keywords: Vec<String>,
    #[serde(flatten)]
    matching: Matching,
    /// Stops a matching tool call. once: so that the note is read before the call. Or ask, or deny.
    #[serde(default)]
    #[schemars(with = "String", skip_serializing_if = "Option::is_none")]
    #[schemars(extend("enum" = ["once", "ask", "deny"]))]
    guard: Option<String>,
    #[serde(flatten)]
    checks: Checks,
    /// A standing rule, shown to every session and subagent. Only for what bears on all work.
    #[serde(default)]
    always: bool,
    #[serde(default)]
    provisional: bool,
    /// The last day on which it is recalled.
    expires: Option<String>,
    /// The id of the note that this one replaces.
    replaces: Option<String>,
    /// true keeps it out of the repository. For what is about this person or this machine.
    #[serde(default)]
    pub private: Private,
}

#[derive(Deserialize, schemars::JsonSchema)]
pub(super) struct Wait {
    /// Best as "When X, do Y": the words of X bring it up.
    text: String,
    #[serde(flatten)]
    matching: Matching,
    /// A date, or "friday", or "in 2 weeks".
    due: Option<String>,
    owner: Option<String>,
    /// true keeps it out of the repository. For what is about this person or this machine.
    #[serde(default)]
    pub private: Private,
}

#[derive(Clone, Copy, Default, Deserialize, schemars::JsonSchema)]
#[schemars(inline)]
pub(super) struct Private(bool);

impl From<Matching> for When {
    fn from(Matching { paths, commands }: Matching) -> Self {
        Self::of(ListKey::Paths, paths).with(ListKey::Commands, commands)
    }
}

impl From<Checks> for Vec<Check> {
    fn from(given: Checks) -> Self {
        checks::from_value(&without_blanks(given.checks))
    }
}

/// Models fill the keys that they have no use for with empty texts, `false` and `{}`.
fn without_blanks(value: Value) -> Value {
    let is_filled =
        |value: &Value| ![json!(null), json!(""), json!(false), json!({})].contains(value);
    match value {
        Value::Array(items) => items.into_iter().map(without_blanks).collect(),
        Value::Object(keys) => {
            let keys = keys.into_iter().map(|(key, value)| (key, without_blanks(value)));
            keys.filter(|(_, value)| is_filled(value)).collect()
        }
        other => other,
    }
}

impl From<Private> for Audience {
    fn from(Private(private): Private) -> Self {
        if private { Self::Private } else { Self::Shared }
    }
}

impl Search {
    pub(super) fn within(&self) -> Within {
        if self.sessions {
            Within::Conversations
        } else if self.archive {
            Within::Archive
        } else {
            Within::Memory
        }
    }
}

impl Note {
    pub(super) fn into_fact(self) -> Result<Fact> {
        let guard = self.guard.filter(|guard| !guard.is_empty());
        let guard = guard.map(|guard| guard.parse()).transpose().map_err(Error::msg)?;
        let when =
            When { always: self.always, guard, checks: self.checks.into(), ..self.matching.into() };
        let entry = Entry {
            title: self.title,
            body: self.text.unwrap_or_default(),
            note_type: self.note_type.as_deref().map(NoteType::from),
            status: if self.provisional { Status::Provisional } else { Status::Final },
            when: when.with(ListKey::Cues, self.cues).with(ListKey::Keywords, self.keywords),
            ..Entry::default()
        };
        let replaces = self.replaces.as_deref().map(Selector::new);
        let expires = self.expires.filter(|day| !day.is_empty());
        Ok(Fact { entry, why: self.why, how: self.how, expires, replaces, ..Fact::default() })
    }
}

impl From<Wait> for NewItem {
    fn from(Wait { text, matching, due, owner, .. }: Wait) -> Self {
        Self { text, when: matching.into(), due, owner }
    }
}
