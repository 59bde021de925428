//! The table of the keys that hold a list, such as `cues` and `paths`.
//!
//! Reading, writing, masking, `cue`, `edit`, `show`, `review` and `doctor` all loop over it, so a
//! new key starts as one variant and one row here.

use strum::VariantArray;

use super::command::CommandPattern;
use super::faults::{self, Fault};

/// A key that holds a list. The variants are in the order in which files have them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumCount, VariantArray)]
pub enum ListKey {
    /// What the user might type when the entry matters.
    Cues,
    Keywords,
    Paths,
    Commands,
    /// For each prompt that brought the entry up wrongly, the words that set that prompt apart.
    NotFor,
}

pub struct ListSpec {
    /// The key's name in front matter and in JSON.
    pub key: &'static str,
    /// The other names under which it is read.
    pub aliases: &'static [&'static str],
    /// What a message calls one value.
    pub noun: &'static str,
    pub effect: Effect,
    /// Whether a value is a pattern, in which letter case counts. Otherwise it is words.
    pub is_pattern: bool,
    /// What is wrong with a value, if anything.
    pub fault: fn(&str) -> Option<Fault>,
}

/// What a match with one of a list's values does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Raises the entry's score.
    Ranks,
    /// Brings the entry up whatever its score. The value is a *trigger*.
    Triggers,
    /// Keeps the entry from being shown.
    Excludes,
}

impl ListKey {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::VARIANTS.iter().copied()
    }

    pub fn spec(self) -> ListSpec {
        match self {
            Self::Cues => ListSpec {
                key: "cues",
                aliases: &["cue", "aliases", "alias", "tags", "tag"],
                noun: "cue",
                effect: Effect::Ranks,
                is_pattern: false,
                fault: |_| None,
            },
            Self::Keywords => ListSpec {
                key: "keywords",
                aliases: &["keyword"],
                noun: "keyword",
                effect: Effect::Triggers,
                is_pattern: false,
                fault: |_| None,
            },
            Self::Paths => ListSpec {
                key: "paths",
                aliases: &["path"],
                noun: "path",
                effect: Effect::Triggers,
                is_pattern: true,
                fault: faults::in_path,
            },
            Self::Commands => ListSpec {
                key: "commands",
                aliases: &["command"],
                noun: "command",
                effect: Effect::Triggers,
                is_pattern: true,
                fault: |value| CommandPattern::parse(value).fault,
            },
            Self::NotFor => ListSpec {
                key: "not_for",
                aliases: &[],
                noun: "`not_for` value",
                effect: Effect::Excludes,
                is_pattern: false,
                fault: |_| None,
            },
        }
    }

    /// The key's name in prose: `not for`.
    pub fn label(self) -> String {
        self.spec().key.replace('_', " ")
    }
}
