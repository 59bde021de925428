//! What was considered for an event, why, and what became of it.

use chrono::NaiveDate;
use memkit_core::{Entry, Kind, Problem};
use memkit_store::Ranked;

/// The hook's answer to one event.
#[derive(Debug, Default)]
pub struct Answer {
    /// The text for Claude.
    pub context: Option<String>,
    /// `deny` or `ask`, and the reason.
    pub decision: Option<(&'static str, String)>,
    pub picks: Vec<Pick>,
    pub problems: Vec<Problem>,
}

#[derive(Clone, Debug)]
pub struct Pick {
    pub entry: Entry,
    pub reason: Reason,
    /// Whether the match was on an entry that this one superseded.
    pub replaces: bool,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    Score { score: f32, needed: f32, words: Vec<String> },
    Condition(String),
    Date(NaiveDate),
    Keyword(String),
    Path(String),
    Command(String),
    NamesFile(String),
    Past { coverage: f32, needed: f32 },
    Briefing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    /// Chosen, and not yet given room.
    Wanted,
    Shown,
    /// It fired, but there was room only for its name.
    Named,
    NoRoom,
    BelowGate,
    /// It passed the gate, behind as many better ones as are shown.
    Outranked,
    AlreadyShown,
}

impl Answer {
    pub fn shown(&self) -> impl Iterator<Item = &Pick> {
        self.picks.iter().filter(|pick| pick.outcome == Outcome::Shown)
    }
}

impl Pick {
    pub(crate) fn new(entry: Entry, reason: Reason, replaces: bool) -> Self {
        Self { entry, reason, replaces, outcome: Outcome::Wanted }
    }

    /// The entries of a ranking, of which the first `most` that reach what their place needs are wanted.
    pub(crate) fn gated(
        ranked: Vec<Ranked>,
        needed: impl Fn(usize) -> f32,
        most: usize,
    ) -> Vec<Self> {
        let pick = |(place, Ranked { entry, score, words, replaces })| {
            let needed = needed(place);
            let outcome = match score >= needed {
                true if place < most => Outcome::Wanted,
                true => Outcome::Outranked,
                false => Outcome::BelowGate,
            };
            Self { entry, reason: Reason::Score { score, needed, words }, replaces, outcome }
        };
        ranked.into_iter().enumerate().map(pick).collect()
    }

    /// Whether a trigger brought it up.
    pub fn fired(&self) -> bool {
        matches!(
            self.reason,
            Reason::Condition(_)
                | Reason::Date(_)
                | Reason::Keyword(_)
                | Reason::Path(_)
                | Reason::Command(_)
        )
    }

    /// What the user is told that it is.
    pub(crate) fn name(&self) -> String {
        match (self.entry.kind, &self.entry.date) {
            (Kind::Conversation, Some(date)) => format!("a conversation of {date}"),
            (Kind::Observation, _) => format!("an observation of {}", self.entry.summary),
            _ => self.entry.id.to_string(),
        }
    }
}

impl std::fmt::Display for Reason {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Score { score, needed, words } => {
                write!(
                    f,
                    "score {score:.3}, needs {needed:.3}; matched: {}",
                    words[..words.len().min(8)].join(", ")
                )
            }
            Self::Condition(condition) => write!(f, "its condition is met: {condition}"),
            Self::Date(day) => write!(f, "due since {day}"),
            Self::Keyword(keyword) => write!(f, "keyword `{keyword}`"),
            Self::Path(pattern) => write!(f, "path `{pattern}`"),
            Self::Command(pattern) => write!(f, "command `{pattern}`"),
            Self::NamesFile(file) => write!(f, "it names `{file}`"),
            Self::Past { coverage, needed } => {
                write!(
                    f,
                    "holds {:.0}% of the question, needs {:.0}%",
                    coverage * 100.0,
                    needed * 100.0
                )
            }
            Self::Briefing => f.write_str("part of the briefing"),
        }
    }
}
