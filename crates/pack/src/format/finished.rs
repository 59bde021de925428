//! Items that `tidy` has archived, which a merge can bring back.
//!
//! If one side removes a line and the other adds one beside it, git's union merge keeps both. So an
//! item is also obsolete if the archive has a finished copy of it.

use std::collections::HashMap;

use memkit_core::{Entry, Fingerprint, Kind, Problem, SourceId};

use super::item::{Item, Parsed};
use super::list;
use crate::syntax::lines::{self, Class, Line};

const OPENING: &str = "<!-- from ";
const UNDER: &str = ", under: ";
/// The group of an archived item whose origin was not recorded.
const ANY_GROUP: &str = "\n";

/// The successor, if any, of each finished item.
#[derive(Default)]
pub struct Finished {
    successors: HashMap<Fingerprint, Option<String>>,
}

/// The comment that records which file and group the archived items below it came from.
pub(crate) fn origin(file: &str, group: &str) -> String {
    let under = if group.is_empty() { "" } else { UNDER };
    format!("{OPENING}{}{under}{} -->", in_comment(file), in_comment(group))
}

/// Whether the archived item at `line` of the archive's file `text` may have come from `group`.
pub fn is_from_group(text: &str, line: usize, group: &str) -> bool {
    origin_group(text, line).is_none_or(|origin| origin == in_comment(group))
}

/// The group that the archived item at `line` of `text` came from, if that was recorded.
pub fn origin_group(text: &str, line: usize) -> Option<&str> {
    lines::scan(text).iter().take(line).rev().find_map(group_in)
}

/// A file of the archive without the comments of [`origin`] that have no item below them.
pub fn without_unused_origins(text: &str) -> String {
    let lines = lines::scan(text);
    let runs = lines.chunk_by(|_, next| group_in(next).is_none());
    let unused = runs.filter(|run| {
        group_in(&run[0]).is_some() && run[1..].iter().all(|line| line.text.trim().is_empty())
    });
    lines::remove(text, unused.map(|run| run[0].start..run[0].end))
}

/// The finished items in a file of the archive, each in the group that it came from.
pub(super) fn parse(path: &str, text: &str, kind: Kind) -> Parsed {
    let mut parsed = Parsed::default();
    let lines = lines::scan(text);
    for run in lines.chunk_by(|_, next| group_in(next).is_none()) {
        let group = group_in(&run[0]).unwrap_or(ANY_GROUP);
        let mut items = list::parse(path, run, kind).items;
        items.retain(|item| item.entry.is_obsolete() || item.entry.kind == Kind::Waiting);
        for item in &mut items {
            group.clone_into(&mut item.entry.group);
        }
        parsed.items.extend(items);
    }
    parsed
}

/// The fingerprints that an archived copy of `entry` could have.
pub fn copies_of(entry: &Entry) -> Option<[Fingerprint; 2]> {
    let is_live_item =
        entry.is_list_item() && entry.id.source == SourceId::Project && !entry.is_obsolete();
    is_live_item
        .then(|| [&in_comment(&entry.group), ANY_GROUP].map(|group| entry.fingerprint_under(group)))
}

/// Marks `entry` obsolete like its archived copy, and returns a problem if that is doubtful.
///
/// An undated entry may have been typed again on purpose. Chores often are, so those stay open.
pub fn close(entry: &mut Entry, successor: Option<&String>) -> Option<Problem> {
    if entry.date.is_some() || entry.kind != Kind::Waiting {
        entry.status = entry.kind.obsolete_status();
        entry.superseded_by = successor.cloned();
    }
    let message = format!(
        "is read as {}; the archive has the same line as {}, so a merge may have brought it back",
        entry.status,
        entry.kind.obsolete_status()
    );
    let remedy = "if so, remove it; if it is meant anew, add today's date: `(date: YYYY-MM-DD)`";
    entry.date.is_none().then(|| Problem::at(&entry.id, message, remedy))
}

impl Finished {
    pub fn extend(&mut self, archived: Vec<Item>) {
        let entries = archived.into_iter().map(|item| item.entry);
        self.successors.extend(entries.map(|entry| (entry.fingerprint(), entry.superseded_by)));
    }

    /// Closes those of `items` that the archive has as finished.
    pub fn close_copies(&self, items: &mut [Item]) {
        if self.successors.is_empty() {
            return;
        }
        for item in items {
            let mut copies = copies_of(&item.entry).into_iter().flatten();
            if let Some(successor) = copies.find_map(|copy| self.successors.get(&copy)) {
                item.doubt = close(&mut item.entry, successor.as_ref());
            }
        }
    }
}

fn group_in<'a>(line: &Line<'a>) -> Option<&'a str> {
    let words = line.text.strip_prefix(OPENING)?.strip_suffix(" -->")?;
    (line.class == Class::Hidden).then(|| words.split_once(UNDER).map_or("", |(_, group)| group))
}

fn in_comment(words: &str) -> String {
    words.replace("-->", "->")
}
