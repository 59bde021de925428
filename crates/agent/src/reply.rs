//! What memkit has to say to an event, before it is put into an agent's own form.

use memkit_core::text;
use serde_json::{Map, Value, json};

use crate::event::TurnEnd;

/// How the reason for holding back the end of a turn starts. Some clients send that reason as if
/// the user had typed it, and by these words it is known to be no prompt.
pub const HELD_BACK: &str = "memkit held back the end of this turn";

/// Whether `prompt` is such a reason, bare or inside a client's tags.
pub(crate) fn is_held_back(prompt: &str) -> bool {
    let mut rest = prompt.trim_start();
    while let Some((_, inside)) = rest.strip_prefix('<').and_then(|tag| tag.split_once('>')) {
        rest = inside.trim_start();
    }
    rest.starts_with(HELD_BACK)
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reply {
    /// The text for the model.
    pub context: Option<String>,
    pub verdict: Option<Verdict>,
    /// Short remarks for the user, which the model doesn't see.
    pub notices: Vec<String>,
    /// Like `notices`, but each is a line of its own, such as `learned: Use pnpm`.
    pub news: Vec<String>,
}

/// A stop to a tool call or to the end of a turn, with its reason. There is no `Allow`: memkit
/// never grants a permission.
#[derive(Clone, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    /// The user decides.
    Ask(String),
    Deny(String),
}

impl Verdict {
    pub fn reason(&self) -> &str {
        let (Self::Ask(reason) | Self::Deny(reason)) = self;
        reason
    }
}

impl Reply {
    /// The notices as one line, and then the news.
    pub(crate) fn notice(&self) -> Option<String> {
        let notices =
            (!self.notices.is_empty()).then(|| format!("memkit: {}", self.notices.join(" | ")));
        let news = self.news.iter().map(|line| format!("memkit {line}"));
        let lines = notices.into_iter().chain(news);
        let lines = lines.map(|line| text::strip_controls(&text::one_line(&line)).into_owned());
        lines.reduce(|text, line| text + "\n" + &line)
    }

    /// The reason for which the agent must go on at `end`. A turn that a hook has continued is
    /// never held back, whatever the verdict: some clients would loop for ever.
    pub(crate) fn held_back(&self, end: &TurnEnd) -> Option<&str> {
        match &self.verdict {
            Some(Verdict::Deny(reason)) if !end.is_continued => Some(reason),
            _ => None,
        }
    }

    /// The reply without all that is for the model.
    pub(crate) fn for_the_user(&self) -> Self {
        Self { context: None, verdict: None, ..self.clone() }
    }

    /// The answer to `end` for a client whose turn goes on after a `block`.
    pub(crate) fn to_block_json(&self, end: &TurnEnd) -> Value {
        let (reason, notice) = (self.held_back(end), self.notice());
        object([
            ("decision", reason.and(Some("block"))),
            ("reason", reason),
            ("systemMessage", notice.as_deref()),
        ])
    }

    /// The reply as the JSON that Claude Code takes, which several clients have copied.
    pub(crate) fn to_hook_json(&self, event_name: &str) -> Value {
        let for_the_model = object([
            ("hookEventName", Some(event_name)),
            ("permissionDecision", self.verdict.as_ref().map(<&str>::from)),
            ("permissionDecisionReason", self.verdict.as_ref().map(Verdict::reason)),
            ("additionalContext", self.context.as_deref()),
        ]);
        let mut output = json!({});
        if self.verdict.is_some() || self.context.is_some() {
            output["hookSpecificOutput"] = for_the_model;
        }
        if let Some(notice) = self.notice() {
            output["systemMessage"] = notice.into();
        }
        output
    }
}

/// An object of the keys that have a value.
pub(crate) fn object<const N: usize>(fields: [(&str, Option<&str>); N]) -> Value {
    let present = fields.into_iter().filter_map(|(key, value)| Some((key.into(), value?.into())));
    Value::Object(present.collect())
}

/// The text of an object, unless it is empty.
pub(crate) fn serialize(output: &Value) -> Option<String> {
    (!output.as_object().is_some_and(Map::is_empty)).then(|| output.to_string())
}
