//! The field keys, and the names that people use for each.

use std::fmt;

use memkit_core::{Effect, ListKey, When, dates};

use crate::syntax::{checks, values};

/// The longest name, even with `**` around it. The rest of a word is ignored.
const NAME_BYTES: usize = 24;

const TICKS: [&str; 5] = ["✓", "✔", "✅", "today", "yesterday"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FieldKey {
    List(ListKey),
    Expires,
    Always,
    Guard,
    Checks,
    Due,
    Owner,
    Done,
    Date,
    Status,
    Type,
    Weight,
    SupersededBy,
}

/// The names of the fields that are no lists. We write the first, and read all of them.
const NAMES: [(FieldKey, &[&str]); 12] = [
    (FieldKey::Expires, &["expires"]),
    (FieldKey::Always, &["always"]),
    (FieldKey::Guard, &["guard"]),
    (FieldKey::Checks, &["checks", "check"]),
    (FieldKey::Due, &["due", "due_date", "deadline"]),
    (FieldKey::Owner, &["owner", "who", "assignee"]),
    (FieldKey::Done, &["done", "closed"]),
    (FieldKey::Date, &["date", "added"]),
    (FieldKey::Status, &["status"]),
    (FieldKey::Type, &["type"]),
    (FieldKey::Weight, &["weight"]),
    (FieldKey::SupersededBy, &["superseded_by", "replaced_by"]),
];

impl FieldKey {
    /// The field that `word` names, however it is set: `due`, `**Due date**`, `due_date`.
    pub(crate) fn named(word: &str) -> Option<Self> {
        let word = word.get(..word.len().min(NAME_BYTES))?.trim_matches(['*', '_', ' ']);
        let name = &*word.to_lowercase().replace([' ', '-'], "_");
        let list =
            ListKey::all().find(|key| key.spec().key == name || key.spec().aliases.contains(&name));
        list.map(Self::List).or_else(|| Some(NAMES.iter().find(|(_, all)| all.contains(&name))?.0))
    }

    /// The field that `word` names before `value` in an item. `Checks: lint, tests` names none.
    pub(crate) fn labelled(word: &str, value: &str) -> Option<Self> {
        Self::named(word).filter(|key| *key != Self::Checks || checks::is_meant(value))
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

    /// Whether `value` leaves this field unset: `superseded_by: none`, `guard: false`, `done: ~`.
    pub(crate) fn is_unset_by(self, value: &str) -> bool {
        match self {
            // Any word may be a cue or a name.
            Self::List(_) | Self::Owner | Self::Checks => false,
            Self::SupersededBy | Self::Guard => {
                values::says_none(value) || values::truth(value) == Some(false)
            }
            _ => values::says_none(value),
        }
    }

    /// The key's name in front matter.
    pub(crate) fn yaml_name(self) -> &'static str {
        match self {
            Self::List(key) => key.spec().key,
            _ => NAMES.iter().find(|(key, _)| *key == self).map_or("", |(_, names)| names[0]),
        }
    }

    /// Whether the key's value is a comma-separated list.
    pub(crate) fn is_list(self) -> bool {
        matches!(self, Self::List(_))
    }
}

/// The key's name in an item's text.
impl fmt::Display for FieldKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.yaml_name().replace('_', " "))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    pub key: FieldKey,
    /// One at most, unless the key [is a list](FieldKey::is_list) or `checks`.
    pub values: Vec<String>,
}

impl Field {
    /// The fields of `when`, the empty ones too, in the order in which they are written: what
    /// brings an entry up, and then what keeps it away.
    pub(crate) fn of_when(when: &When) -> Vec<Self> {
        let field = |(key, values): (ListKey, &[String])| Self {
            key: FieldKey::List(key),
            values: values.to_vec(),
        };
        let excludes = |(key, _): &(ListKey, _)| key.spec().effect == Effect::Excludes;

        let mut fields = vec![Self::optional(FieldKey::Always, when.always.then_some(true))];
        fields.extend(when.lists().filter(|list| !excludes(list)).map(field));
        fields.push(Self::optional(FieldKey::Guard, when.guard));
        let values = when.checks.iter().map(checks::source).collect();
        fields.push(Self { key: FieldKey::Checks, values });
        fields.push(Self::optional(FieldKey::Due, when.due));
        fields.extend(when.lists().filter(excludes).map(field));
        fields.push(Self::optional(FieldKey::Expires, when.expires));
        fields
    }

    pub(crate) fn single(key: FieldKey, value: impl ToString) -> Self {
        Self { key, values: vec![value.to_string()] }
    }

    /// With no value, the field is not written.
    pub(crate) fn optional(key: FieldKey, value: Option<impl ToString>) -> Self {
        Self { key, values: value.iter().map(ToString::to_string).collect() }
    }
}
