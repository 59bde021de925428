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

/// File and folder names for each genre, normalised by [`text::spaced_words`] and trimmed.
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
/// The other words that a template's name may have. `0007-email-template.md` is no template.
const TEMPLATE_WORDS: [&str; 14] = [
    "adr", "madr", "decision", "record", "lesson", "learning", "entry", "entries", "rule", "new",
    "for", "short", "minimal", "bare",
];

impl Genre {
    /// The genre that a file's or a folder's name indicates.
    pub fn named(name: &str) -> Self {
        let words = text::spaced_words(if name.starts_with('.') { name } else { note::stem(name) });
        match words.trim() {
            words if DECISIONS.contains(&words) => Self::Decisions,
            words if LESSONS.contains(&words) => Self::Lessons,
            words if RULES.contains(&words) => Self::Rules,
            _ => Self::Other,
        }
    }

    /// The genre of the file `path`, by its name or else by the nearest folder that has a genre.
    pub fn of(path: &str) -> Self {
        path.rsplit('/').map(Self::named).find(|&genre| genre != Self::Other).unwrap_or(Self::Other)
    }
}

/// Whether `name` is like `0000-template`, `adr-template` or
/// `Template for new entries (copy this)`.
pub(super) fn is_template(name: &str) -> bool {
    let words = text::spaced_words(name.split(['(', '—']).next().unwrap_or(name));
    let is_generic = |word: &str| {
        word == "template"
            || TEMPLATE_WORDS.contains(&word)
            || word.chars().all(|ch| ch.is_ascii_digit() || "xn".contains(ch))
    };
    words.contains(" template ") && words.split_whitespace().all(is_generic)
        || name.contains("YYYY")
}

/// The 5 of `0005-use-go`, `ADR-5: Use Go` or `5. Use Go`. A date has none.
pub fn record_number(name: &str) -> Option<u32> {
    let words = text::spaced_words(name);
    let mut words = words.trim_start().trim_start_matches("adr").split_whitespace();
    let number = words.next()?.parse().ok()?;
    words.next().is_none_or(|next| next.parse::<u32>().is_err()).then_some(number)
}
