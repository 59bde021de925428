//! What changed lately: by memkit's commands, and by hand or in another clone.

use chrono::Days;
use memkit_core::{Entry, text};

use serde::Serialize;

use super::entries::Card;
use crate::kit::Kit;
use crate::ops::undo;

const MAX_CHANGES: usize = 8;
const DAYS: u64 = 30;
/// So much of an entry's title is looked for in what the journal says of a change.
const TITLE_UNITS: usize = 40;

#[derive(Serialize)]
pub(super) struct Change {
    /// `YYYY-MM-DD`, and the time where that is known.
    when: String,
    /// The command, or the kind of entry.
    what: String,
    subject: String,
    /// The number that `undo` takes.
    undo: Option<u64>,
    anchor: Option<usize>,
}

/// The latest changes, newest first. `cards` are those of `entries`.
pub(super) fn changes(kit: &Kit, entries: &[Entry], cards: &[Card]) -> Vec<Change> {
    let history = undo::history(kit);
    let mut changes = Vec::new();
    // A page without the private entries has nothing of the journal, which may name them.

    let operations = if kit.project.is_for_others() { &[] } else { &history.operations[..] };
    for operation in operations.iter().filter(|operation| !history.is_undone(operation)) {
        let (what, subject) =
            operation.description.split_once(": ").unwrap_or((&operation.description, ""));
        changes.push(Change {
            when: operation.time.format("%Y-%m-%d %H:%M").to_string(),
            what: what.to_owned(),
            subject: if subject.is_empty() {
                text::count(operation.files().len(), "file")
            } else {
                subject.to_owned()
            },
            undo: (!operation.is_erasure).then_some(operation.number),
            anchor: None,
        });
    }

    let today = kit.env.today();
    let is_recent = |entry: &Entry| {
        entry.day().is_some_and(|day| (today - Days::new(DAYS)..=today).contains(&day))
    };
    let journalled = changes.len();
    for (entry, card) in entries.iter().zip(cards).filter(|(entry, _)| is_recent(entry)) {
        let start = text::truncate(&card.title, TITLE_UNITS);
        let mut is_journalled = false;
        for change in &mut changes[..journalled] {
            if change.subject.starts_with(start.trim_end_matches('…')) {
                change.anchor = Some(card.anchor);
                is_journalled = true;
            }
        }
        if !is_journalled {
            let (when, what) = (entry.date.clone().unwrap_or_default(), entry.kind.to_string());
            let (subject, anchor) = (card.title.clone(), Some(card.anchor));
            changes.push(Change { when, what, subject, undo: None, anchor });
        }
    }
    changes.sort_by(|one, other| other.when.cmp(&one.when));
    changes.truncate(MAX_CHANGES);
    changes
}
