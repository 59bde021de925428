//! Writes a note's file.

use std::fmt::Display;

use memkit_core::{Entry, Status, When};

use crate::syntax::fields::FieldKey;
use crate::syntax::front_matter::{self, FrontMatter, Key, flow_list, scalar};

/// The text of the file for `entry`. Keys that would say nothing are left out.
/// `other_keys` are more lines of front matter.
pub fn render(entry: &Entry, other_keys: &str) -> String {
    let mut front = Keys::default();
    front.add("name", scalar(&entry.title));
    if !entry.summary.is_empty() {
        front.add("description", scalar(&entry.summary));
    }
    if let Some(note_type) = &entry.note_type {
        front.add(FieldKey::Type, note_type);
    }
    if let Some(day) = entry.day() {
        front.add(FieldKey::Date, day);
    } else if let Some(date) = &entry.date {
        front.add(FieldKey::Date, scalar(date));
    }
    if entry.status != Status::Final {
        front.add(FieldKey::Status, entry.status);
    }

    if entry.triggers.always {
        front.add(FieldKey::Always, true);
    }
    front.add_list(FieldKey::Cues, &entry.cues);
    front.add_list(FieldKey::Keywords, &entry.triggers.keywords);
    front.add_list(FieldKey::Paths, &entry.triggers.paths);
    front.add_list(FieldKey::Commands, &entry.triggers.commands);
    if let Some(guard) = entry.triggers.guard {
        front.add(FieldKey::Guard, guard);
    }

    front.add_list(FieldKey::NotFor, &entry.not_for);
    if let Some(day) = entry.expires {
        front.add(FieldKey::Expires, day);
    }

    format!("---\n{}{other_keys}---\n{}\n", front.lines, entry.body)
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
    let is_stand_in = |key: &Key| match key.name.as_str() {
        "title" => front.get("name").is_none(),
        "summary" => front.get("description").is_none(),
        name => name == "metadata" && key.text().starts_with('{'),
    };
    let others = front.keys.iter().filter(|key| !is_rendered(key) && !is_stand_in(key));
    others.map(|key| key.lines(text)).collect()
}

/// A note's `text`, with `when` added to its front matter.
pub(crate) fn with_when(text: &str, when: &When) -> String {
    let When { cues, triggers } = when;
    let mut text = text.to_owned();
    if triggers.always {
        text = front_matter::set(&text, "always", "true");
    }
    for (key, values) in [
        ("cues", cues),
        ("keywords", &triggers.keywords),
        ("paths", &triggers.paths),
        ("commands", &triggers.commands),
    ] {
        if !values.is_empty() {
            text = front_matter::extend(&text, key, values);
        }
    }
    if let Some(guard) = triggers.guard {
        text = front_matter::set(&text, "guard", &guard.to_string());
    }
    text
}

#[derive(Default)]
struct Keys {
    lines: String,
}

impl Keys {
    fn add(&mut self, key: impl Display, yaml: impl Display) {
        self.lines += &format!("{key}: {yaml}\n");
    }

    fn add_list(&mut self, key: FieldKey, values: &[String]) {
        if !values.is_empty() {
            self.add(key.yaml_name(), flow_list(values));
        }
    }
}
