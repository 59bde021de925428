//! Reads a whole list, with the rules that depend on more than one item.

use std::collections::HashSet;
use std::ops::Range;

use memkit_core::{Entry, Fingerprint, Kind, Status, Triggers};

use super::read_item::read;
use crate::format::item::{Item, Parsed};
use crate::syntax::blocks::{self, Block, Holds, Shape};
use crate::syntax::lines::Line;

pub(crate) fn parse(path: &str, lines: &[Line], kind: Kind) -> Parsed {
    let blocks = blocks::split(lines, holds(kind));
    let list_start = blocks.iter().position(|block| block.shape != Shape::Plain).unwrap_or(0);

    let mut parsed = Parsed::default();
    for (index, block) in blocks.iter().enumerate() {
        let Some(mut item) = read(path, block, kind, &mut parsed.problems) else { continue };
        // Words above a list introduce it: `Things we owe people.` is nothing to be done.
        if kind == Kind::Waiting && index < list_start && !is_clearly_a_task(block, &item.entry) {
            item.entry.kind = Kind::Note;
            item.entry.status = Status::Final;
        }
        parsed.items.push(item);
    }

    close_twins(&mut parsed.items);
    parsed
}

/// The bytes of the items in `lines` that are done or superseded.
pub fn over(lines: &[Line], kind: Kind) -> Vec<Range<usize>> {
    let items = parse("", lines, kind).items;
    items.into_iter().filter(|item| item.entry.is_over()).map(|item| item.span).collect()
}

fn holds(kind: Kind) -> Holds {
    match kind {
        Kind::Note => Holds::Notes,
        Kind::Decision => Holds::Decisions,
        Kind::Waiting => Holds::OpenItems,
        Kind::Diary | Kind::Observation | Kind::Conversation => Holds::Sessions,
    }
}

fn is_clearly_a_task(block: &Block, entry: &Entry) -> bool {
    block.ticked.is_some() || entry.owner.is_some() || entry.triggers != Triggers::default()
}

/// What two copies of one item have in common.
#[derive(PartialEq, Eq, Hash)]
struct Twin {
    text: Fingerprint,
    date: Option<String>,
}

impl Twin {
    fn of(entry: &Entry) -> Self {
        Self { text: entry.fingerprint(), date: entry.date.clone() }
    }
}

/// A union merge keeps both the open line and the one that the other side ticked or replaced. So
/// an item is over if a copy of it is.
fn close_twins(items: &mut [Item]) {
    let entries = items.iter().map(|item| &item.entry);
    let over: HashSet<Twin> = entries.filter(|entry| entry.is_over()).map(Twin::of).collect();
    if over.is_empty() {
        return;
    }

    for Item { entry, .. } in items {
        if !entry.is_over() && over.contains(&Twin::of(entry)) {
            entry.status =
                if entry.kind == Kind::Waiting { Status::Done } else { Status::Superseded };
        }
    }
}
