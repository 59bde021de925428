//! The parts of a decision record, each under a heading of its own: Status, Context, Decision.

use memkit_core::text;

use super::bullet::bullet;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RecordPart {
    Status,
    Context,
    Decision,
    Reason,
    Alternatives,
    Consequences,
    Implementation,
}

/// The longest heading that may name a part.
const NAME_BYTES: usize = 40;

impl RecordPart {
    /// The part with this heading. What follows in brackets doesn't count.
    pub(crate) fn named(title: &str) -> Option<Self> {
        let name = title.split(['(', '<']).next().filter(|name| name.len() <= NAME_BYTES)?;
        Some(match text::spaced_words(name).trim() {
            "status" => Self::Status,
            "context" | "background" | "problem" | "context and problem statement" => Self::Context,
            "decision" | "decision outcome" => Self::Decision,
            "rationale" | "why" | "reason" | "reasons" | "reasoning" => Self::Reason,
            "alternatives"
            | "alternatives considered"
            | "considered options"
            | "options considered" => Self::Alternatives,
            "consequences" | "implications" | "trade offs" | "tradeoffs" => Self::Consequences,
            "implementation" | "implementation details" => Self::Implementation,
            _ => return None,
        })
    }

    /// The lines of this part in `text` that have words, without their bullets. The first line of
    /// `text` may be a heading that has lost its `#`.
    pub(crate) fn lines_in(self, text: &str) -> impl Iterator<Item = &str> {
        let mut lines = text.lines().enumerate();
        let _heading = lines.find(|&(at, line)| {
            (at == 0 || line.starts_with('#')) && Self::named(line) == Some(self)
        });
        let part = lines.map(|(_, line)| line.trim()).take_while(|line| !line.starts_with('#'));
        part.filter(|line| !line.is_empty()).map(|line| bullet(line).unwrap_or(line))
    }

    /// Whether `text` has this part, and something in it.
    pub(crate) fn is_in(self, text: &str) -> bool {
        self.lines_in(text).next().is_some()
    }
}
