//! Indexes the archive's finished items, so that a copy which a merge brings back stays obsolete.

use memkit_core::{Entry, Fingerprint, Kind, Moment, SourceId};
use memkit_pack::format::{Item, finished};

use crate::cache::{Builder, Doc, Document, EntryDoc, Flags, Index, Label, LinkHash};

/// Adds a marker document for each item, which only the item's fingerprint finds.
pub(crate) fn add_items(builder: &mut Builder, items: Vec<Item>) {
    for Item { entry, .. } in items {
        let doc = Doc::of_entry(EntryDoc {
            name: LinkHash::default(),
            link: None,
            kind: Kind::Waiting,
            source: SourceId::Archive,
            flags: Flags::FINISHED,
            moment: Moment::default(),
            order: 0,
        });
        let labels = [Label { term: term(entry.fingerprint()), value: 0 }];
        let kept = Entry { superseded_by: entry.superseded_by, ..Entry::default() };
        builder.add(Document { doc, fields: &[], labels: &labels, entry: Some(&kept) });
    }
}

/// Closes `entry` if it is a copy of a finished item in the archive.
pub(crate) fn close_if_copy(index: &Index, entry: &mut Entry) {
    let mut copies = finished::copies_of(entry).into_iter().flatten();
    let archived =
        copies.find_map(|copy| index.entry(*index.numbers_holding(&term(copy)).first()?));
    if let Some(archived) = archived {
        finished::close(entry, archived.superseded_by.as_ref());
    }
}

fn term(fingerprint: Fingerprint) -> String {
    format!("|{:016x}", fingerprint.digest())
}
