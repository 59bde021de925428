//! Writes a note's file.

use memkit_core::{Entry, Status, When};

use crate::syntax::fields::{Field, FieldKey};
use crate::syntax::front_matter::{self, FrontMatter, Key, flow_list, scalar};

/// The text of the file for `entry`. Keys that would say nothing are left out.
/// `other_keys` are more lines of front matter.
pub fn render(entry: &Entry, other_keys: &str) -> String {
    let mut front = format!("name: {}\n", scalar(&entry.title));
    if !entry.summary.is_empty() {
        front += &format!("description: {}\n", scalar(&entry.summary));
    }
    if let Some(note_type) = &entry.note_type {
        front += &format!("type: {note_type}\n");
    }
    if let Some(day) = entry.day() {
        front += &format!("date: {day}\n");
    } else if let Some(date) = &entry.date {
        front += &format!("date: {}\n", scalar(date));
    }
    if entry.status != Status::Final {
        front += &format!("status: {}\n", entry.status);
    }
    for field in when_fields(&entry.when) {
        front += &format!("{}: {}\n", field.key.yaml_name(), yaml(field.key, &field.values));
    }
    front += &front_matter::checks_key(&entry.when.checks);
    format!("---\n{front}{other_keys}---\n{}\n", entry.body)
}

/// The lines of the front matter of the note `text` that [`render`] would not write again.
pub fn other_keys(text: &str) -> String {
    let is_rendered = |key: &Key| match FieldKey::named(&key.name) {
        Some(FieldKey::Owner | FieldKey::Due | FieldKey::Done | FieldKey::Weight) => false,
        Some(_) => true,
        None => {
            matches!(key.name.as_str(), "name" | "description")
                || key.name == "metadata" && key.text().is_empty()
        }
    };
    let front = FrontMatter::parse(text).unwrap_or_default();
    let is_alias = |key: &Key| match key.name.as_str() {
        "title" => front.get("name").is_none(),
        "summary" => front.get("description").is_none(),
        name => name == "metadata" && key.text().starts_with('{'),
    };
    let others = front.keys.iter().filter(|key| !is_rendered(key) && !is_alias(key));
    others.map(|key| key.lines(text)).collect()
}

/// A note's `text`, with `when` added to its front matter.
pub(crate) fn with_when(text: &str, when: &When) -> String {
    let mut text = text.to_owned();
    for field in when_fields(when) {
        text = with_values(&text, field.key, &field.values);
    }
    if when.checks.is_empty() {
        return text;
    }
    let had = FrontMatter::parse(&text).unwrap_or_default().checks();
    front_matter::set_checks(&text, &[&had[..], &when.checks].concat())
}

/// The fields of `when` that have a value. Only list items have `due`, and checks are set apart.
fn when_fields(when: &When) -> impl Iterator<Item = Field> {
    let fields = Field::of_when(when).into_iter();
    fields.filter(|field| {
        !field.values.is_empty() && !matches!(field.key, FieldKey::Due | FieldKey::Checks)
    })
}

/// A note's `text`, with `values` added to a list, or in the place of a single value.
pub(super) fn with_values(text: &str, key: FieldKey, values: &[String]) -> String {
    match key {
        _ if values.is_empty() => text.to_owned(),
        FieldKey::List(_) => front_matter::extend(text, key.yaml_name(), values),
        _ => front_matter::set(text, key.yaml_name(), &yaml(key, values)),
    }
}

/// `values`, which must not be empty, as YAML.
pub(super) fn yaml(key: FieldKey, values: &[String]) -> String {
    match key {
        FieldKey::List(_) => flow_list(values),
        FieldKey::Always | FieldKey::Expires => values[0].clone(),
        _ => scalar(&values[0]),
    }
}
