//! A [`Check`]: a rule on the text and the order of an agent's steps, and its faults.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::command::CommandPattern;
use super::faults::{self, Fault};
use super::guard::Guard;
use super::text_pattern::TextPattern;
use crate::glob;
use crate::secrets::Allowlist;

/// The value of `run` that stands for any command.
pub const ANY_COMMAND: &str = "*";

/// Stops the step `at`. Of several steps under one key, any one does.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Check {
    pub at: Vec<StepPattern>,
    /// If there are any, one of them must have happened for the check to stop anything.
    pub after: Vec<StepPattern>,
    /// If one of them has happened, the check stops nothing.
    pub unless: Vec<StepPattern>,
    /// With `Once`, which is the default, the very same call passes when it is sent again.
    pub guard: Guard,
    /// Set if the check couldn't be read. It then has no steps, and is written back as it was.
    pub unreadable: Option<Unreadable>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Unreadable {
    /// The check as it was written, in JSON. That is a string if it was written in YAML.
    pub json: String,
    pub cause: String,
}

/// The steps of one kind that a check is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct StepPattern {
    pub kind: StepKind,
    /// Commands, paths or names of tools. A reply and a prompt have none.
    pub values: Vec<String>,
    /// If there are any, the step's text must match one of these.
    pub has: Vec<TextPattern>,
    /// The step's text must match none of these.
    pub lacks: Vec<TextPattern>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum StepKind {
    /// A command. Its text is the whole line.
    Run,
    /// A change to a file. Its text is the lines that it adds.
    Edit,
    /// A file that is written whole. Its text is all of it.
    Create,
    /// Reading a file. It has no text.
    Read,
    /// A call of any tool. Its text is its input, as JSON.
    Tool,
    /// The end of the agent's turn. Its text is the last message.
    Reply,
    /// The user's latest message.
    Prompt,
}

impl Check {
    /// The patterns under all three keys.
    pub fn steps(&self) -> impl Iterator<Item = &StepPattern> {
        self.at.iter().chain(&self.after).chain(&self.unless)
    }

    /// Whether the two differ in no more than their `guard`.
    pub fn has_steps_of(&self, other: &Self) -> bool {
        *self == Self { guard: self.guard, ..other.clone() }
    }

    /// Masks secrets. A value still matches what it did. A pattern wouldn't, so the check lapses.
    pub(crate) fn mask_secrets(&mut self, allowlist: &Allowlist) {
        let steps = self.at.iter_mut().chain(&mut self.after).chain(&mut self.unless);
        let mut has_secret_pattern = false;
        for step in steps {
            for value in &mut step.values {
                *value = allowlist.mask_pattern(value).into_owned();
            }
            for pattern in step.has.iter_mut().chain(&mut step.lacks) {
                if let Cow::Owned(masked) = allowlist.mask(pattern.as_str()) {
                    has_secret_pattern |= masked != pattern.as_str();
                    *pattern = TextPattern::new(&masked);
                }
            }
        }
        if has_secret_pattern {
            let cause = "a pattern holds a secret; match its form, and not its value";
            *self = Self::unreadable(&self.to_string(), cause.into());
        } else if let Some(Unreadable { cause, .. }) = &self.unreadable {
            let (text, cause) = (self.to_string(), allowlist.mask(cause).into_owned());
            if let Cow::Owned(masked) = allowlist.mask(&text) {
                *self = Self::unreadable(&masked, cause);
            }
        }
    }

    /// Whether earlier steps play a part.
    pub fn is_about_order(&self) -> bool {
        !self.after.is_empty() || !self.unless.is_empty()
    }

    /// Whether what the user has just said can excuse the step.
    pub fn yields_to_prompt(&self) -> bool {
        self.unless.iter().any(|step| step.kind == StepKind::Prompt)
    }

    /// Whether the check may stop anything. With a fault it might stop what it shouldn't. A faulty
    /// value in `at` is the exception: it matches what was plainly meant, or nothing.
    pub fn can_fire(&self) -> bool {
        let mut conditions = self.after.iter().chain(&self.unless);
        self.unreadable.is_none()
            && conditions.all(|step| step.fault().is_none())
            && self.at.iter().all(|step| step.fault_in_text().is_none())
            && self.fault_in_order().is_none()
    }

    /// Why the check can't be read or can't work as it is written, if that is so.
    pub fn fault(&self) -> Option<Fault> {
        if let Some(Unreadable { cause, .. }) = &self.unreadable {
            let message = format!("the check `{self}` can't be read: {cause}");
            let remedy = "write it like `{at: {run: git push}, unless: {run: pnpm lint}}`".into();
            return Some(Fault { message, remedy });
        }
        let Fault { message, remedy } =
            self.steps().find_map(StepPattern::fault).or_else(|| self.fault_in_order())?;
        Some(Fault { message: format!("in the check `{self}`, {message}"), remedy })
    }

    fn fault_in_order(&self) -> Option<Fault> {
        let has = |steps: &[StepPattern], kind| steps.iter().any(|step| step.kind == kind);
        let is_excused = |step: &StepPattern| self.unless.contains(step);
        // A command doesn't: it must have run earlier, and since the last edit.
        let excuses_itself = |step: &StepPattern| step.kind != StepKind::Run && is_excused(step);
        if has(&self.at, StepKind::Prompt) {
            fault("`at` is a prompt, which is never stopped", "put it under `after` or `unless`")
        } else if has(&self.after, StepKind::Reply) || has(&self.unless, StepKind::Reply) {
            fault("a reply can only be under `at`", "narrow it there with `has` or `lacks`")
        } else if self.at.iter().all(excuses_itself)
            || !self.after.is_empty() && self.after.iter().all(excuses_itself)
        {
            fault("`unless` is always met, so it can never match", "name another step there")
        } else {
            None
        }
    }
}

impl StepPattern {
    /// Whether the step's text plays a part.
    pub fn is_about_text(&self) -> bool {
        !self.has.is_empty() || !self.lacks.is_empty()
    }

    fn fault(&self) -> Option<Fault> {
        let in_values = self.values.iter().find_map(|value| self.kind.fault_in(value));
        in_values.or_else(|| self.fault_in_text())
    }

    fn fault_in_text(&self) -> Option<Fault> {
        if self.kind == StepKind::Read && self.is_about_text() {
            return fault("`read` has no text, so it can never match", "drop `has` and `lacks`");
        }
        if !self.has.is_empty() && self.has.iter().all(|pattern| self.lacks.contains(pattern)) {
            return fault("`has` and `lacks` are the same, so it can never match", "drop one");
        }
        self.has.iter().chain(&self.lacks).find_map(TextPattern::fault)
    }
}

impl StepKind {
    /// Whether the step is something said, and so is written with `true` in place of a value.
    pub fn is_message(self) -> bool {
        matches!(self, Self::Reply | Self::Prompt)
    }

    fn fault_in(self, value: &str) -> Option<Fault> {
        match self {
            Self::Run if value == ANY_COMMAND => None,
            Self::Run => CommandPattern::parse(value).fault,
            Self::Edit | Self::Create | Self::Read => faults::in_path(value),
            Self::Tool => in_tool_name(value),
            Self::Reply | Self::Prompt => None,
        }
    }
}

fn in_tool_name(value: &str) -> Option<Fault> {
    let is_no_name = value.contains([' ', '(', '|', '^', '$', '\\']) || value.contains(".*");
    let no_name = || is_no_name.then(|| "it is no tool's name, and only globs are special".into());
    let cause: String = glob::fault(value).or_else(no_name)?;
    let message = format!("the tool `{value}` can never match: {cause}");
    fault(&message, "write a name or a list of them, such as `WebFetch` or `mcp__github__*`")
}

fn fault(message: &str, remedy: &str) -> Option<Fault> {
    Some(Fault { message: message.into(), remedy: remedy.into() })
}
