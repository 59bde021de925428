//! Takes an entry out of its file, with its index lines and its copies in the archive.

use std::path::Path;

use anyhow::Result;
use memkit_core::selector::Form;
use memkit_core::{Entry, Kind, ListKey, Selector, SourceId, text};
use memkit_pack::catalog::{Catalog, Wanted};
use memkit_pack::edits::{self, Editor, Kept};
use memkit_pack::format::{self, finished, note};
use memkit_pack::transaction::Transaction;

use super::texts::text_of;
use crate::kit::Kit;
use crate::ops::lookup::{self, Place};

/// The entry that `selector` names. A note that was forgotten may be named by the path that it had,
/// or by words that its index line in the archive has too.
pub(super) fn select<'a>(kit: &Kit, all: &'a Catalog, selector: &Selector) -> Result<&'a Entry> {
    let named = lookup::select(kit, all, selector).or_else(|error| {
        let is_note = |one: &Entry| one.id.is_whole_file() && is_archived(one);
        let found = by_file_name(selector).select_exactly(&all.entries, lookup::ENTRY, is_note);
        found.map_err(|_| error)
    })?;
    let is_archived_line = is_archived(named) && !named.id.is_whole_file();
    let note = if is_archived_line { format::note_linked_by(named) } else { None };
    let note = note.and_then(|path| all.entries.iter().find(|entry| entry.id.path == path));
    Ok(note.unwrap_or(named))
}

pub(super) fn by_file_name(selector: &Selector) -> Selector {
    match selector.form {
        Form::Path => Selector::new(file_name(selector.as_str())),
        _ => selector.clone(),
    }
}

/// Removes `entry` and its archived copies, and returns what is left in its `place`.
pub(super) fn remove(
    transaction: &mut Transaction,
    place: &Place,
    entry: &Entry,
) -> Result<Catalog> {
    let mut catalog = transaction.entries_also(&place.sources(), Wanted::Everything);
    let mut group = entry.group.clone();
    if is_archived(entry) {
        let text = text_of(transaction, &catalog.file_of(entry).path);
        finished::origin_group(&text, entry.id.line()).unwrap_or("").clone_into(&mut group);
    }

    let mut next = Some(entry.clone());
    // Each removal moves the lines below it, so the files are read anew.
    while let Some(copy) = next {
        if copy.id.is_whole_file() {
            edits::unlist(transaction, &catalog, |note| note == copy.id.path, Kept::Nothing)?;
        }
        Editor::open(transaction, &catalog, &copy)?.remove()?;
        if is_archived(&copy) {
            drop_leftovers(transaction, &catalog.file_of(&copy).path)?;
        }

        catalog = transaction.entries_also(&place.sources(), Wanted::Everything);
        let mut is_from_group = |other: &Entry| {
            let text = text_of(transaction, &catalog.file_of(other).path);
            other.kind == Kind::Diary || finished::is_from_group(&text, other.id.line(), &group)
        };
        let mut archived = catalog.entries.iter().filter(|other| is_archived(other));
        next = archived
            .find(|other| {
                is_copy(other, entry) && is_from_group(other) || is_line_of(other, entry, &catalog)
            })
            .cloned();
    }
    Ok(catalog)
}

/// What an item leaves in the archive may still name it: the comment on where it came from, or the
/// file that it had to itself.
fn drop_leftovers(transaction: &mut Transaction, file: &Path) -> Result<()> {
    let Some(rest) = transaction.read(file)? else { return Ok(()) };
    if rest.trim().is_empty() {
        return transaction.remove(file);
    }
    transaction.write(file, finished::without_unused_origins(&rest))
}

pub(super) fn is_archived(entry: &Entry) -> bool {
    entry.id.source == SourceId::Archive
}

/// Whether `archived` is `entry` itself, and not another with its text: one with another owner or
/// date, or a finished item beside an open one.
fn is_copy(archived: &Entry, entry: &Entry) -> bool {
    let is_open = entry.kind == Kind::Waiting && !entry.is_obsolete() && !is_archived(entry);
    !is_open && archived.fingerprint_under("") == entry.fingerprint_under("")
}

/// Whether `archived` is the index line of the note `entry`, and not of another with its name.
fn is_line_of(archived: &Entry, entry: &Entry, catalog: &Catalog) -> bool {
    if !entry.id.is_whole_file() || archived.id.is_whole_file() {
        return false;
    }
    let name = file_name(&entry.id.path);
    if format::note_linked_by(archived).is_none_or(|note| file_name(&note) != name) {
        return false;
    }
    let hint = archived.body.split_once(" — ").map_or("", |(_, hint)| hint);
    let words = text::spaced_words(&format!("{} {}", entry.summary, entry.body));
    let has_namesake = catalog.files.keys().any(|path| file_name(path) == name);
    !has_namesake || !hint.is_empty() && words.contains(text::spaced_words(hint).trim())
}

pub(in crate::ops) fn mentions(other: &Entry, entry: &Entry) -> bool {
    let words =
        text::spaced_words(&format!("{} {}", other.body, other.when[ListKey::Cues].join(" ")));
    let words = words + &text::spaced_words(other.superseded_by.as_deref().unwrap_or(""));
    let has = |name: &str| words.contains(&text::spaced_words(name));
    has(&entry.title) || entry.id.is_whole_file() && has(note::stem(&entry.id.path))
}

pub(super) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
