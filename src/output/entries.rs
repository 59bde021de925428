//! Entries as people read them.

use memkit_core::{Entry, Kind, Status, text};

use super::print::{BOLD, DIM, PLAIN, styled};

/// Each entry on a line.
pub(crate) fn headings(entries: &[Entry]) {
    for entry in entries {
        heading(entry);
    }
}

/// An entry on one line.
pub(crate) fn heading(entry: &Entry) {
    styled(&[
        (BOLD, &entry.id.to_string()),
        (PLAIN, &format!("  {}  ", text::one_line(&entry.title))),
        (DIM, &format!("({})", about(entry))),
    ]);
}

/// An entry's metadata, such as `waiting, 2026-05-20, open, owner Sam`.
pub(crate) fn about(entry: &Entry) -> String {
    let mut parts = vec![entry.kind.to_string()];
    parts.extend(entry.is_private().then(|| "private".to_owned()));
    parts.extend(entry.date.clone());
    parts.extend((entry.kind == Kind::Conversation).then(|| entry.group.clone()));
    if entry.status != Status::Final {
        parts.push(entry.status.to_string());
    }
    parts.extend(entry.when.guard.map(|guard| format!("guard {guard}")));
    parts.extend(entry.when.due.map(|due| format!("due {due}")));
    parts.extend(entry.when.expires.map(|last| format!("expires {last}")));
    parts.extend(entry.owner.as_ref().map(|owner| format!("owner {owner}")));
    parts.join(", ")
}

/// An entry with all its fields and its body.
pub(crate) fn whole(entry: &Entry) -> String {
    let mut fields = vec![("summary".to_owned(), entry.summary.clone())];
    fields.extend(entry.when.lists().map(|(key, values)| (key.label(), values.join("; "))));
    fields.extend(entry.when.guard.map(|guard| ("guard".into(), guard.to_string())));
    fields.extend(entry.superseded_by.clone().map(|successor| ("superseded by".into(), successor)));

    let mut text = format!("{}  {}  ({})\n", entry.id, entry.title, about(entry));
    for (name, value) in fields.iter().filter(|(_, value)| !value.is_empty()) {
        text += &format!("{name}: {value}\n");
    }
    format!("{text}\n{}\n", entry.body)
}
