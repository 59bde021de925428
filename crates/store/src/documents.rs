//! Turns entries into documents: which of their words find them, and what ranking knows of them.
//!
//! The cache keeps what this file makes, so a change here needs a new `FORMAT` in `cache/block.rs`.

use memkit_core::{Entry, Kind, Link, Moment, SourceId, Status};
use memkit_pack::format::Item;
use memkit_rank::Field;

use crate::cache::{Builder, Doc, Document, EntryDoc, Flags, Name};
use crate::labels;

/// Adds the items of one file, whose secrets must be masked.
pub(crate) fn add_items(builder: &mut Builder, items: Vec<Item>, source: SourceId) {
    for (order, mut item) in (0..).zip(items) {
        item.entry.id.source = source;

        let doc = doc_of(&item, order);
        if item.points_to.is_some() {
            add_index_line(builder, doc, &item.entry);
        } else {
            add_entry(builder, doc, &item.entry);
        }
    }
}

fn doc_of(item: &Item, order: u32) -> Doc {
    let entry = &item.entry;
    let source = entry.id.source;

    let link = match &item.points_to {
        Some(note) => Some(Link::File(note.clone())),
        None => Link::to_successor(entry),
    };
    let moment = match entry.kind {
        Kind::Diary => item.moment,
        _ => entry.day().map(Moment::start_of).unwrap_or_default(),
    };

    let mut flags = Flags::empty();
    flags.set(Flags::POINTER, item.points_to.is_some());
    flags.set(Flags::SUPERSEDED, entry.status == Status::Superseded);
    flags.set(Flags::EXPIRES, entry.expires.is_some());
    flags.set(Flags::UNRANKED, entry.status == Status::Done || waits_for_trigger(entry));

    let is_note = entry.is_fact() && entry.id.is_whole_file() && !entry.is_over();
    flags.set(Flags::UNTENDED, is_note && !entry.says_when());

    Doc::of_entry(EntryDoc {
        name: Name::new(&Link::to(entry), source),
        link: link.map(|link| Name::new(&link, source)),
        kind: entry.kind,
        source,
        flags,
        moment,
        order,
    })
}

/// Whether this is an item that should stay away until its day, file, command or condition comes.
fn waits_for_trigger(entry: &Entry) -> bool {
    if entry.kind != Kind::Waiting {
        return false;
    }
    let triggers = &entry.triggers;
    triggers.due.is_some()
        || !triggers.paths.is_empty()
        || !triggers.commands.is_empty()
        // "Don't deploy until Ana replies" is a fact about the project in the meantime.
        || (triggers.condition.is_some() && !entry.body.contains("until "))
}

fn add_index_line(builder: &mut Builder, doc: Doc, line: &Entry) {
    builder.add(Document {
        doc,
        fields: &[(Field::IndexLine, &line.title), (Field::IndexLine, &line.summary)],
        labels: &[],
        entry: Some(line),
    });
}

fn add_entry(builder: &mut Builder, doc: Doc, entry: &Entry) {
    let file_name = memkit_pack::format::note::stem(&entry.id.path).replace(['_', '-'], " ");
    let mut fields = vec![(Field::Summary, entry.summary.as_str()), (Field::Body, &entry.body)];

    if entry.id.is_whole_file() {
        fields.push((Field::Title, &entry.title));
        fields.push((Field::Title, &file_name));
    } else if !entry.body.starts_with(entry.title.trim_end_matches('…')) {
        // An item's title is mostly cut from its body, and would then count those words twice.
        fields.push((Field::Title, &entry.title));
    }
    for cue in entry.cues.iter().chain(&entry.triggers.keywords) {
        fields.push((Field::Cues, cue));
    }

    builder.add(Document { doc, fields: &fields, labels: &labels::of(entry), entry: Some(entry) });
}
