//! The fields that there are, and the words that people use for each.

use memkit_core::dates;

use crate::syntax::values;

/// No name is longer, even with `**` around it, so no more of a word is looked at.
const NAME_BYTES: usize = 24;

const TICKS: [&str; 5] = ["✓", "✔", "✅", "today", "yesterday"];

/// A field's name. We write the `to_string` spelling, and read all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
pub(crate) enum FieldKey {
    #[strum(to_string = "paths", serialize = "path")]
    Paths,
    #[strum(to_string = "commands", serialize = "command")]
    Commands,
    #[strum(to_string = "keywords", serialize = "keyword")]
    Keywords,
    #[strum(to_string = "cues", serialize = "cue")]
    #[strum(serialize = "aliases", serialize = "alias", serialize = "tags", serialize = "tag")]
    Cues,
    #[strum(to_string = "not for")]
    NotFor,
    #[strum(to_string = "expires")]
    Expires,
    #[strum(to_string = "always")]
    Always,
    #[strum(to_string = "guard")]
    Guard,
    #[strum(to_string = "due", serialize = "due date", serialize = "deadline")]
    Due,
    #[strum(to_string = "owner", serialize = "who", serialize = "assignee")]
    Owner,
    #[strum(to_string = "done", serialize = "closed")]
    Done,
    #[strum(to_string = "date", serialize = "added")]
    Date,
    #[strum(to_string = "status")]
    Status,
    #[strum(to_string = "type")]
    Type,
    #[strum(to_string = "weight")]
    Weight,
    #[strum(to_string = "superseded by", serialize = "replaced by")]
    SupersededBy,
}

impl FieldKey {
    /// The field that `word` names, however it is set: `due`, `**Due date**`, `due_date`.
    pub(crate) fn named(word: &str) -> Option<Self> {
        let word = word.get(..word.len().min(NAME_BYTES))?.trim_matches(['*', '_', ' ']);
        word.to_lowercase().replace(['_', '-'], " ").parse().ok()
    }

    /// Whether, in an item's text, this name and `value` are a field. `Always: run the tests` is a
    /// sentence, and so are `Done: the parser` and `closed: Mondays`.
    pub(crate) fn takes(self, value: &str) -> bool {
        let value = value.trim();
        match self {
            Self::Always => values::truth(value).is_some(),
            Self::Done => {
                let is_tick = TICKS.iter().any(|tick| value.to_lowercase().starts_with(tick));
                let is_dated = dates::find(value).is_some_and(|date| date.range.start == 0);
                is_tick || is_dated || matches!(value, "x" | "X") || values::truth(value).is_some()
            }
            // `expires: after an hour` is about something else.
            Self::Expires => dates::find(value).is_some(),
            _ => true,
        }
    }

    /// Its name in front matter.
    pub(crate) fn yaml_name(self) -> String {
        self.to_string().replace(' ', "_")
    }

    /// Whether commas in its value part one value from the next.
    pub(crate) fn is_list(self) -> bool {
        matches!(self, Self::Paths | Self::Commands | Self::Keywords | Self::Cues | Self::NotFor)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    pub key: FieldKey,
    /// One at most, unless the key [is a list](FieldKey::is_list).
    pub values: Vec<String>,
}

impl Field {
    pub(crate) fn list(key: FieldKey, values: &[String]) -> Self {
        Self { key, values: values.to_vec() }
    }

    pub(crate) fn single(key: FieldKey, value: impl ToString) -> Self {
        Self { key, values: vec![value.to_string()] }
    }

    /// With no value, the field is not written.
    pub(crate) fn optional(key: FieldKey, value: Option<impl ToString>) -> Self {
        Self { key, values: value.iter().map(ToString::to_string).collect() }
    }
}
