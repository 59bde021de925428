//! Entries as people read them.

use memkit_core::{Entry, Kind, Status, text};
use memkit_pack::branch_copies::Home;
use memkit_pack::format::tended;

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
    parts.extend(Home::of(entry).map(|home| home.label()));
    parts.extend(entry.date.clone());
    parts.extend((entry.kind == Kind::Conversation).then(|| entry.group.clone()));
    parts.extend(entry.is_told().then(|| format!("id {}", entry.short_id())));
    parts.extend(entry.learned_from.as_ref().map(|place| format!("learned from {place}")));
    parts.extend((entry.is_told() && !entry.is_said_once()).then(|| times_told(entry.told)));
    parts.extend(status(entry));
    parts.extend(entry.when.guard.map(|guard| format!("guard {guard}")));
    let checks = entry.when.checks.len();
    parts.extend((checks > 0).then(|| text::count(checks, "check")));
    parts.extend(entry.when.due.map(|due| format!("due {due}")));
    parts.extend(entry.when.expires.map(|last| format!("expires {last}")));
    parts.extend(entry.owner.as_ref().map(|owner| format!("owner {owner}")));
    parts.join(", ")
}

fn times_told(count: u32) -> String {
    if count == 1 { "told once".to_owned() } else { format!("told {count} times") }
}

fn status(entry: &Entry) -> Option<String> {
    if let Some(command) = accept_command(entry) {
        return Some(format!("waits for your yes: {command}"));
    }
    if entry.is_said_once() {
        return Some("said once".to_owned());
    }
    (entry.status != Status::Final).then(|| entry.status.to_string())
}

/// The command that puts `entry` in force, if it waits for the user's yes.
pub(crate) fn accept_command(entry: &Entry) -> Option<String> {
    (entry.status == Status::NeedsYes).then(|| format!("memkit edit {} --accept", entry.short_id()))
}

/// An entry with all its fields and its body.
pub(crate) fn whole(entry: &Entry) -> String {
    let mut fields = vec![("summary".to_owned(), entry.summary.clone())];
    fields.extend(entry.when.lists().map(|(key, values)| (key.label(), values.join("; "))));
    fields.extend(entry.is_tended_by_pass.then(|| ("tended".into(), tended::ORIGIN.into())));
    fields.extend(entry.when.guard.map(|guard| ("guard".into(), guard.to_string())));
    for (check, number) in entry.when.checks.iter().zip(1..) {
        let remark = if check.can_fire() { "" } else { "  (stops nothing: see `doctor`)" };
        fields.push((format!("check {number}"), format!("{check}{remark}")));
    }
    fields.extend(entry.superseded_by.clone().map(|successor| ("superseded by".into(), successor)));

    let mut text = format!("{}  {}  ({})\n", entry.id, entry.title, about(entry));
    for (name, value) in fields.iter().filter(|(_, value)| !value.is_empty()) {
        text += &format!("{name}: {value}\n");
    }
    format!("{text}\n{}\n", entry.body)
}
