//! Changes a note's file, and no line of it but those that must change.

use memkit_core::Entry;

use super::read::{parse, without_marks};
use super::write::{with_values, yaml};
use crate::syntax::fields::{Field, FieldKey};
use crate::syntax::front_matter::{self, FrontMatter, scalar};
use crate::syntax::lines;

/// `text`, which reads as `old`, with the words of `new` and the `changed` fields.
pub(crate) fn revised(text: &str, old: &Entry, new: &Entry, changed: &[Field]) -> String {
    let mut text = if new.body == old.body { text.to_owned() } else { with_body(text, old, new) };
    // The title may come from a heading, which has changed with the body.
    let title = parse(&old.id.path, &text).items.pop().map(|item| item.entry.title);
    if title.as_ref() != Some(&new.title) {
        text = with_words(&text, ["name", "title"], &new.title);
    }
    if new.summary != old.summary {
        text = with_words(&text, ["description", "summary"], &new.summary);
    }
    changed.iter().fold(text, |text, field| match field.key {
        FieldKey::Checks => front_matter::set_checks(&text, &new.when.checks),
        _ => with_field(&text, field),
    })
}

fn with_body(text: &str, old: &Entry, new: &Entry) -> String {
    let front = front_matter::locate(text).unwrap_or_default();
    let below = without_marks(&text[front.end..]).trim_start_matches('\n');
    let head = &text[..text.len() - below.len()];
    // A title above the front matter is a part of the body.
    let above = old.body.strip_suffix(below.trim_end()).unwrap_or("");
    match new.body.strip_prefix(above) {
        Some(rest) => format!("{head}{}\n", rest.trim_start_matches('\n')),
        None => format!("{}{}\n", lines::replace(head, 0..front.start, ""), new.body),
    }
}

/// Sets a free-text key, or removes it. `names` are our key and other tools' name for it.
fn with_words(text: &str, names: [&str; 2], words: &str) -> String {
    if words.is_empty() {
        return front_matter::remove(&front_matter::remove(text, names[0]), names[1]);
    }
    let front = FrontMatter::parse(text).unwrap_or_default();
    let name = names.into_iter().find(|name| front.get(name).is_some()).unwrap_or(names[0]);
    front_matter::set(text, name, &scalar(words))
}

/// Sets `field` under every key that it is written as: cues may be under `tags` and `aliases`.
fn with_field(text: &str, field: &Field) -> String {
    let front = FrontMatter::parse(text).unwrap_or_default();
    let keys = front.keys.iter().filter(|key| FieldKey::named(&key.name) == Some(field.key));
    let mut changed = text.to_owned();
    let mut missing = field.values.clone();
    for key in keys {
        let mut kept = if field.key.is_list() { key.list() } else { std::mem::take(&mut missing) };
        kept.retain(|value| field.values.contains(value));
        missing.retain(|value| !kept.contains(value));
        if kept.is_empty() {
            changed = front_matter::remove(&changed, &key.name);
        } else if !field.key.is_list() || kept != key.list() {
            changed = front_matter::set(&changed, &key.name, &yaml(field.key, &kept));
        }
    }

    with_values(&changed, field.key, &missing)
}
