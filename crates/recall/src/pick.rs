//! An entry that was considered for an event: why, and what became of it.

use std::collections::HashSet;
use std::fmt;
use std::ops::Range;

use chrono::NaiveDate;
use memkit_core::{Entry, Guard, Kind, text};
use memkit_store::{Fired, Ranked};

/// `why` names this many of the words that matched.
const MAX_WORDS_NAMED: usize = 8;
const TITLE_UNITS: usize = 70;

#[derive(Clone, Debug)]
pub struct Pick {
    pub entry: Entry,
    pub reason: Reason,
    /// Whether the match was on an entry that this one superseded.
    pub replaces: bool,
    pub outcome: Outcome,
    /// Before delivery, the unseen byte range to choose a passage from; after, the range that was
    /// shown. `None` is the whole text.
    pub(crate) part: Option<Range<usize>>,
    /// A file that the entry names, and that the project doesn't have.
    pub missing_file: Option<String>,
    /// For each of its checks that the step breaches: the guard, and what matched. That quotes the
    /// step, so it is never saved.
    pub findings: Vec<(Guard, String)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    Score {
        score: f32,
        needed: f32,
        words: Vec<String>,
    },
    Condition(String),
    Date(NaiveDate),
    Keyword(String),
    Path(String),
    Command(String),
    /// A check that the step breaches, as it is written.
    Check(String),
    /// A file or a command of the call, as its text has it.
    Names(String),
    /// A part of a command's output.
    Quotes(String),
    Always,
    Past {
        coverage: f32,
        needed: f32,
    },
    Briefing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    /// Chosen, and not yet given room.
    Wanted,
    Shown,
    /// A trigger fired, but there was room only for the entry's name.
    Named,
    NoRoom,
    BelowGate,
    /// Passed the gate, but better entries took all the places.
    Outranked,
    AlreadyShown,
    /// The user has said that it is not for such prompts.
    NotFor,
    /// The agent has loaded its file by itself.
    Loaded,
}

impl Pick {
    pub(crate) fn new(entry: Entry, reason: Reason) -> Self {
        Self {
            entry,
            reason,
            replaces: false,
            outcome: Outcome::Wanted,
            part: None,
            missing_file: None,
            findings: Vec::new(),
        }
    }

    /// The entries that a trigger fired. Of two with one text, the first is kept.
    pub(crate) fn of_fired(fired: Vec<Fired<Reason>>) -> Vec<Self> {
        let mut seen = HashSet::new();
        let mut picks = Vec::new();
        for Fired { entry, reason, replaces } in fired {
            if seen.insert(entry.fingerprint()) {
                picks.push(Self { replaces, ..Self::new(entry, reason) });
            }
        }
        picks
    }

    /// The entries of a ranking. The first `limit` with the score that they `need` are wanted.
    pub(crate) fn of_ranked(
        ranked: Vec<Ranked>,
        need: impl Fn(&Ranked) -> f32,
        limit: usize,
    ) -> Vec<Self> {
        let mut picks = Vec::new();
        let mut wanted = 0;
        for hit in ranked {
            let needed = need(&hit);
            let Ranked { entry, score, words, replaces } = hit;
            let outcome = if score < needed {
                Outcome::BelowGate
            } else if wanted >= limit {
                Outcome::Outranked
            } else {
                wanted += 1;
                Outcome::Wanted
            };
            let reason = Reason::Score { score, needed, words };
            picks.push(Self { replaces, outcome, ..Self::new(entry, reason) });
        }
        picks
    }

    /// Whether a trigger brought the entry up.
    pub(crate) fn has_fired(&self) -> bool {
        match self.reason {
            Reason::Condition(_)
            | Reason::Date(_)
            | Reason::Keyword(_)
            | Reason::Path(_)
            | Reason::Always
            | Reason::Check(_)
            | Reason::Command(_) => true,
            Reason::Score { .. }
            | Reason::Names(_)
            | Reason::Quotes(_)
            | Reason::Past { .. }
            | Reason::Briefing => false,
        }
    }

    /// The entry's name in notices to the user.
    pub(crate) fn name(&self) -> String {
        match (self.entry.kind, &self.entry.date) {
            (Kind::Conversation, Some(date)) => format!("a conversation of {date}"),
            (Kind::Observation, _) => {
                format!("an observation of {}", text::truncate(&self.entry.summary, TITLE_UNITS))
            }
            _ => titled(&self.entry),
        }
    }
}

/// An entry's title in a notice to the user.
pub(crate) fn titled(entry: &Entry) -> String {
    let title = if entry.title.is_empty() { entry.text() } else { &entry.title };
    let mark = if entry.is_private() { " (private)" } else { "" };
    format!("\"{}\"{mark}", text::truncate(&text::one_line(title), TITLE_UNITS))
}

/// Whether one of `picks` has the text of `entry`.
pub(crate) fn has_copy(picks: &[Pick], entry: &Entry) -> bool {
    picks.iter().any(|pick| pick.entry.fingerprint() == entry.fingerprint())
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Score { score, needed, words } => {
                let words = words[..words.len().min(MAX_WORDS_NAMED)].join(", ");
                write!(f, "score {score:.3}, needs {needed:.3}; matched: {words}")
            }
            Self::Condition(condition) => write!(f, "its condition is met: {condition}"),
            Self::Date(day) => write!(f, "due since {day}"),
            Self::Keyword(keyword) => write!(f, "keyword `{keyword}`"),
            Self::Path(pattern) => write!(f, "path `{pattern}`"),
            Self::Command(pattern) => write!(f, "command `{pattern}`"),
            Self::Check(check) => write!(f, "check `{check}`"),
            Self::Names(name) => write!(f, "it names `{name}`"),
            Self::Quotes(quote) => write!(f, "it quotes `{quote}`"),
            Self::Always => f.write_str("a standing rule"),
            Self::Past { coverage, needed } => write!(
                f,
                "holds {:.0}% of the question, needs {:.0}%",
                coverage * 100.0,
                needed * 100.0
            ),
            Self::Briefing => f.write_str("part of the briefing"),
        }
    }
}
