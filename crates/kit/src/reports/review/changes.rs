//! What changed lately: by memkit's commands, and by hand or in another clone.

use std::collections::{HashMap, HashSet};

use chrono::Days;
use memkit_core::{Entry, text};
use memkit_pack::transaction::{History, Operation};
use serde::Serialize;

use super::entries::Card;
use crate::kit::Kit;
use crate::ops::undo;

const MAX_CHANGES: usize = 200;
/// So many of the latest changes are tried, to see whether `undo` would take them back.
const MAX_UNDOS: usize = 20;
pub(super) const DAYS: u64 = 30;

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

/// The entries of each file, with their cards.
type ByFile<'a> = HashMap<&'a str, Vec<(&'a Entry, &'a Card)>>;

/// The latest changes, newest first. `cards` are those of `entries`.
pub(super) fn changes(kit: &Kit, entries: &[Entry], cards: &[Card]) -> Vec<Change> {
    let today = kit.env.today();
    let days = today - Days::new(DAYS)..=today;
    let mut by_file = ByFile::new();
    for (entry, card) in entries.iter().zip(cards) {
        by_file.entry(&entry.id.path).or_default().push((entry, card));
    }

    let history = undo::history(kit);
    // A page without the private entries has nothing of the journal, which may name them.
    let operations = if kit.project.is_for_others() { &[] } else { &history.operations[..] };
    let in_force =
        operations.iter().filter(|it| !history.is_undone(it) && days.contains(&it.time.date()));
    let mut changes = Vec::new();
    for (place, operation) in in_force.enumerate() {
        let is_offered = place < MAX_UNDOS && can_be_undone(kit, &history, operation);
        let undo = is_offered.then_some(operation.number);
        changes.push(Change { undo, ..Change::of(operation, &by_file) });
    }

    let journalled: HashSet<usize> = changes.iter().filter_map(|change| change.anchor).collect();
    for (entry, card) in entries.iter().zip(cards) {
        if entry.day().is_some_and(|day| days.contains(&day)) && !journalled.contains(&card.anchor)
        {
            let (when, what) = (entry.date.clone().unwrap_or_default(), card.noun.to_owned());
            let (subject, anchor) = (card.title.clone(), Some(card.anchor));
            changes.push(Change { when, what, subject, undo: None, anchor });
        }
    }
    changes.sort_by(|one, other| other.when.cmp(&one.when));
    changes.truncate(MAX_CHANGES);
    changes
}

/// Setting up is not offered: one click would take the memory away.
fn can_be_undone(kit: &Kit, history: &History, operation: &Operation) -> bool {
    !operation.description.starts_with("init")
        && kit.preview(|_, transaction| history.undo(transaction, operation)).is_ok()
}

impl Change {
    fn of(operation: &Operation, by_file: &ByFile) -> Self {
        let (what, subject) =
            operation.description.split_once(": ").unwrap_or((&operation.description, ""));
        let files = operation.files();
        let touched = || files.iter().filter_map(|file| by_file.get(file)).flatten();
        let named = touched().find(|(entry, _)| is_named_by(entry, subject));
        // An edit is described by the title that the note had before.
        let notes = Vec::from_iter(touched().filter(|(entry, _)| entry.id.is_whole_file()));
        let edited = notes.first().copied().filter(|_| what == "edit" && notes.len() == 1);
        let card = named.or(edited).map(|(_, card)| card);
        Self {
            when: operation.time.format("%Y-%m-%d %H:%M").to_string(),
            what: what.to_owned(),
            subject: match card {
                Some(card) => card.title.clone(),
                None if subject.is_empty() => text::count(files.len(), "file"),
                None => subject.to_owned(),
            },
            undo: None,
            anchor: card.map(|card| card.anchor),
        }
    }
}

/// The journal has an entry's title or its first line, and cuts a long one short.
fn is_named_by(entry: &Entry, subject: &str) -> bool {
    let mut lines = [&entry.title, &entry.body].into_iter().filter_map(|text| text.lines().next());
    lines.any(|line| match subject.strip_suffix('…') {
        Some(start) => line.starts_with(start),
        None => !subject.is_empty() && line == subject,
    })
}
