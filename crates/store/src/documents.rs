//! Turns entries into search documents: the fields to index, and the flags that ranking needs.
//!
//! The cache keeps what this file makes, so a change here needs a new `FORMAT` in `cache/block.rs`.

use memkit_core::{Entry, Kind, Link, ListKey, Moment, NoteType, SourceId, Status};
use memkit_pack::format::{Item, document, note};
use memkit_rank::Field;

use crate::cache::{Builder, Doc, Document, EntryDoc, Flags, LinkHash};
use crate::labels;

/// Adds the items of one file, whose secrets must be masked.
pub(crate) fn add_items(builder: &mut Builder, items: Vec<Item>, source: SourceId) {
    for (order, mut item) in (0..).zip(items) {
        item.entry.id.source = source;

        let doc = doc_of(&item, order);
        if item.linked_note.is_some() {
            add_index_line(builder, doc, &item.entry);
        } else {
            add_entry(builder, doc, &item.entry);
        }
    }
}

fn doc_of(item: &Item, order: u32) -> Doc {
    let entry = &item.entry;
    let source = entry.id.source;

    let link = match &item.linked_note {
        Some(note) => Some(Link::File(note.clone())),
        None => Link::to_successor(entry).map(|link| by_number(link, entry)),
    };
    let moment = match entry.kind {
        Kind::Diary => item.moment,
        _ => entry.day().map(Moment::start_of).unwrap_or_default(),
    };

    let mut flags = flags_of(entry);
    flags.set(Flags::POINTER, item.linked_note.is_some());

    Doc::of_entry(EntryDoc {
        name: LinkHash::new(&by_number(Link::to(entry), entry), source),
        link: link.map(|link| LinkHash::new(&link, source)),
        kind: entry.kind,
        source,
        flags,
        moment,
        order,
    })
}

fn flags_of(entry: &Entry) -> Flags {
    let mut flags = Flags::empty();
    flags.set(Flags::SUPERSEDED, entry.status == Status::Superseded);
    flags.set(Flags::EXPIRES, entry.when.expires.is_some());
    flags.set(Flags::UNRANKED, entry.status == Status::Done || waits_for_trigger(entry));

    let is_note = entry.is_fact() && entry.id.is_whole_file() && entry.is_in_force();
    let is_binding = matches!(entry.note_type, Some(NoteType::Feedback | NoteType::User));
    flags.set(Flags::LISTED, is_note && !entry.when.always && !entry.is_told());
    flags.set(Flags::RULE, is_binding);
    flags.set(Flags::UNTENDED, is_note && !entry.has_cues_or_triggers() && !entry.is_learned());

    flags.set(Flags::TOLD, entry.is_told());
    flags.set(Flags::SAID_ONCE, entry.is_said_once());
    flags.set(Flags::LEARNED, entry.is_private() && entry.learned_from.is_some());
    flags.set(Flags::NEEDS_YES, entry.status == Status::NeedsYes);
    flags
}

/// A decision record may name its successor by no more than its number, as in `ADR-5`. So among
/// documents, a `link` from or to `entry` goes by the number where it has one.
fn by_number(link: Link, entry: &Entry) -> Link {
    if entry.id.source != SourceId::Documents {
        return link;
    }
    let name = match &link {
        Link::File(path) => note::stem(path),
        Link::Title(title) => title,
    };
    let Some(number) = document::record_number(name) else { return link };
    let path = &entry.id.path;
    let series = if entry.id.is_whole_file() {
        path.rsplit_once('/').map_or("", |(folder, _)| folder)
    } else {
        path
    };
    Link::Title(format!("{series}#{number}"))
}

/// Whether this is an item that should stay away until its day, file, command or condition comes.
fn waits_for_trigger(entry: &Entry) -> bool {
    if entry.kind != Kind::Waiting {
        return false;
    }
    let when = &entry.when;
    when.due.is_some()
        || when.matches_calls()
        || !when.checks.is_empty()
        // "Don't deploy until Ana replies" is a fact about the project in the meantime.
        || (when.condition.is_some() && !entry.body.contains("until "))
}

fn add_index_line(builder: &mut Builder, doc: Doc, line: &Entry) {
    let fields = [(Field::IndexLine, line.title.as_str()), (Field::IndexLine, &line.summary)];
    builder.add(Document { doc, fields: &fields, labels: &[], entry: Some(line) });
}

fn add_entry(builder: &mut Builder, doc: Doc, entry: &Entry) {
    let file_name = note::untagged(&entry.id.path).replace(['_', '-'], " ");
    let mut fields = vec![(Field::Summary, entry.summary.as_str()), (Field::Body, &entry.body)];

    if entry.id.is_whole_file() {
        fields.push((Field::Title, &entry.title));
        fields.push((Field::Title, &file_name));
    } else if !entry.body.starts_with(entry.title.trim_end_matches('…')) {
        // An item's title is mostly cut from its body, and would then count those words twice.
        fields.push((Field::Title, &entry.title));
    }
    for cue in entry.when[ListKey::Cues].iter().chain(&entry.when[ListKey::Keywords]) {
        fields.push((Field::Cues, cue));
    }

    builder.add(Document { doc, fields: &fields, labels: &labels::of(entry), entry: Some(entry) });
}
