//! The [`Entry`]: what every note, item, diary entry, observation and conversation becomes.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::{hash, secrets};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// The file's path: from the project root if it is inside, otherwise absolute.
    pub source: String,
    pub line: usize,
    pub kind: Kind,
    pub title: String,
    pub summary: String,
    pub body: String,
    /// `YYYY-MM-DD` where the day is certain, otherwise as written.
    pub date: Option<String>,
    pub status: Status,
    pub cues: Vec<String>,
    pub triggers: Triggers,
    #[serde(rename = "type")]
    pub note_type: Option<String>,
    pub owner: Option<String>,
    /// The successor as written: a file name, or the title of an item in the same file.
    pub superseded_by: Option<String>,
}

/// What brings an entry up whatever its score.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Triggers {
    pub keywords: Vec<String>,
    pub paths: Vec<String>,
    pub commands: Vec<String>,
    pub guard: Option<Guard>,
    pub due: Option<NaiveDate>,
    /// The X of an open item's "when X, do Y".
    pub condition: Option<String>,
}

/// Declares an enum whose variants are read and written as lower-case words.
macro_rules! words {
    ($(#[$meta:meta])* $name:ident { $($(#[$default:meta])* $variant:ident = $word:literal),+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum $name {
            $($(#[$default])* #[serde(rename = $word)] $variant),+
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.pad(match self { $(Self::$variant => $word),+ })
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(word: &str) -> Result<Self, String> {
                match word.trim().to_lowercase().as_str() {
                    $($word => Ok(Self::$variant),)+
                    _ => Err(format!("`{word}` is not one of: {}", [$($word),+].join(", "))),
                }
            }
        }
    };
}

words! {
    #[derive(Default)]
    Kind { #[default] Note = "note", Decision = "decision", Waiting = "waiting", Diary = "diary", Observation = "observation", Conversation = "conversation" }
}

words! {
    /// `Open` and `Done` are for items on the waiting list, the rest for everything else.
    #[derive(Default)]
    Status { #[default] Final = "final", Provisional = "provisional", Superseded = "superseded", Open = "open", Done = "done" }
}

words! {
    /// How a note stops a matching tool call, mildest first.
    Guard { Once = "once", Ask = "ask", Deny = "deny" }
}

impl Entry {
    /// What names this entry in a command: its path, with the line where it shares the file.
    pub fn id(&self) -> String {
        match self.line {
            0 | 1 => self.source.clone(),
            line => format!("{}:{line}", self.source),
        }
    }

    pub fn day(&self) -> Option<NaiveDate> {
        self.date.as_deref()?.parse().ok()
    }

    /// Whether this is a standing fact: a note or a decision.
    pub fn is_fact(&self) -> bool {
        matches!(self.kind, Kind::Note | Kind::Decision)
    }

    /// The body, or failing that the summary or the title.
    pub fn text(&self) -> &str {
        [&self.body, &self.summary].into_iter().find(|text| !text.is_empty()).unwrap_or(&self.title)
    }

    /// The same for two copies of an entry, wherever they are kept.
    pub fn fingerprint(&self) -> u64 {
        let date = self.date.as_deref().filter(|_| self.kind == Kind::Diary);
        self.text()
            .split_whitespace()
            .chain(date)
            .fold(0, |digest, word| digest.rotate_left(5).wrapping_mul(3) ^ hash(word))
    }

    /// Changes with any edit to the entry, but not when it moves within its file.
    pub fn version(&self) -> u64 {
        hash(format!(
            "{:?}",
            (
                &self.title,
                &self.summary,
                &self.body,
                &self.date,
                self.status,
                &self.cues,
                &self.triggers
            )
        ))
    }

    pub fn mask_secrets(&mut self) {
        let texts = [&mut self.title, &mut self.summary, &mut self.body];
        for text in texts.into_iter().chain(&mut self.cues).chain(
            [&mut self.triggers.condition, &mut self.owner, &mut self.date].into_iter().flatten(),
        ) {
            if let std::borrow::Cow::Owned(masked) = secrets::mask(text) {
                *text = masked;
            }
        }
    }
}
