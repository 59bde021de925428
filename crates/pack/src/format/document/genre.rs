//! What sort of document a file is, as its name and its folder tell.

use memkit_core::text;

use crate::format::note;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Genre {
    Decisions,
    Lessons,
    Rules,
    Other,
}

/// As [`text::spaced_words`] gives them, without the spaces around.
const DECISIONS: [&str; 11] = [
    "adr",
    "adrs",
    "decisions",
    "decision log",
    "decision records",
    "architecture decisions",
    "architectural decisions",
    "architecture decision records",
    "design decisions",
    "decisionlog",
    "madr",
];
const LESSONS: [&str; 5] = ["lessons", "lessons learned", "lessons learnt", "learnings", "gotchas"];
const RULES: [&str; 6] =
    ["rules", "instructions", "clinerules", "cursorrules", "windsurfrules", "copilot instructions"];
/// What may stand beside "template" in the name of one, unlike in `0007-email-template.md`.
const OF_TEMPLATES: [&str; 14] = [
    "adr", "madr", "decision", "record", "lesson", "learning", "entry", "entries", "rule", "new",
    "for", "short", "minimal", "bare",
];

impl Genre {
    /// Of a file or a folder with this name.
    pub fn named(name: &str) -> Self {
        let words = text::spaced_words(if name.starts_with('.') { name } else { note::stem(name) });
        match words.trim() {
            words if DECISIONS.contains(&words) => Self::Decisions,
            words if LESSONS.contains(&words) => Self::Lessons,
            words if RULES.contains(&words) => Self::Rules,
            _ => Self::Other,
        }
    }

    /// Of the file `path`, by its own name or else by that of the nearest folder that tells.
    pub fn of(path: &str) -> Self {
        path.rsplit('/').map(Self::named).find(|&genre| genre != Self::Other).unwrap_or(Self::Other)
    }
}

/// `0000-template`, `adr-template` or `Template for new entries (copy this)`.
pub(super) fn is_template(name: &str) -> bool {
    let words = text::spaced_words(name.split(['(', '—']).next().unwrap_or(name));
    let says_nothing = |word: &str| {
        word == "template"
            || OF_TEMPLATES.contains(&word)
            || word.chars().all(|sign| sign.is_ascii_digit() || "xn".contains(sign))
    };
    words.contains(" template ") && words.split_whitespace().all(says_nothing)
        || name.contains("YYYY")
}

/// The 5 of `0005-use-go`, `ADR-5: Use Go` or `5. Use Go`. A date has none.
pub fn record_number(name: &str) -> Option<u32> {
    let words = text::spaced_words(name);
    let mut words = words.trim_start().trim_start_matches("adr").split_whitespace();
    let number = words.next()?.parse().ok()?;
    words.next().is_none_or(|next| next.parse::<u32>().is_err()).then_some(number)
}
