//! `forget --purge`: erases an entry from its file, the archive, the caches and the journals.

use std::collections::HashSet;
use std::fmt;
use std::path::PathBuf;

use anyhow::Result;
use memkit_core::selector::Form;
use memkit_core::{Entry, EntryId, Kind, ListKey, Selector, paths, text};
use memkit_pack::Source;
use memkit_pack::catalog::{Catalog, Wanted};
use memkit_pack::edits::{self, Editor, Kept};
use memkit_pack::format::{self, note};
use memkit_pack::transaction::Transaction;
use memkit_store::state::{activity, traces};

use super::lookup::{self, Place};
use super::undo;
use crate::kit::Kit;

/// The reply names this many of the entries that still mention the erased one.
const MAX_MENTIONS: usize = 5;

#[derive(Clone, Debug)]
pub struct Purged {
    entry: Entry,
    /// The real paths of the files that had the entry.
    files: HashSet<PathBuf>,
    /// The labels of the other entries in the activity log.
    labels: HashSet<String>,
    /// Other entries that have its title or its file's name.
    mentions: Vec<EntryId>,
}

/// Removes the entry and its archived copies. After the commit, call [`erase_traces`].
pub fn purge(kit: &Kit, transaction: &mut Transaction, selector: &Selector) -> Result<Purged> {
    let places = Place::all(kit);
    let sources: Vec<Source> = places.iter().flat_map(Place::sources).collect();
    let all = transaction.entries_also(&sources, Wanted::Everything);
    let named = select(kit, &all, selector)?;
    // Words may fit a note's line in the archive better than the note.
    let is_archived_line = is_archived(named) && !named.id.is_whole_file();
    let note = if is_archived_line { format::note_linked_by(named) } else { None };
    let note = note.and_then(|path| all.entries.iter().find(|entry| entry.id.path == path));
    let entry = note.unwrap_or(named).clone();
    let place = Place::of(places, &all, &entry);
    place.enter(transaction);
    let mut catalog = transaction.entries_also(&place.sources(), Wanted::Everything);

    let mut files = HashSet::new();
    let mut next = Some(entry.clone());
    // Each removal moves the lines below it, so the files are read anew.
    while let Some(copy) = next {
        files.extend(paths::real(&catalog.file_of(&copy).path));
        if copy.id.is_whole_file() {
            edits::unlist(transaction, &catalog, |note| note == copy.id.path, Kept::Nothing)?;
        }
        Editor::open(transaction, &catalog, &copy)?.remove()?;
        catalog = transaction.entries_also(&place.sources(), Wanted::Everything);
        next = catalog.entries.iter().find(|one| is_archived_copy(one, &entry)).cloned();
    }

    // One project may have moved what another wrote.
    for journal in kit.all_journals() {
        journal.trace(&mut files);
    }
    transaction.erase();
    transaction.describe("forget --purge", "");
    let mentions = catalog.entries.iter().filter(|other| mentions(other, &entry));
    let mentions = mentions.map(|other| other.id.clone()).take(MAX_MENTIONS).collect();
    let elsewhere = all.entries.iter().filter(|other| other.id != entry.id && !is_archived(other));
    let labels = elsewhere.map(activity::label).collect();
    Ok(Purged { entry, files, labels, mentions })
}

/// A note that was forgotten may be named by the path that it had, or by words that its index line
/// in the archive has too.
fn select<'a>(kit: &Kit, catalog: &'a Catalog, selector: &Selector) -> Result<&'a Entry> {
    lookup::select(kit, catalog, selector).or_else(|error| {
        let name = match selector.form {
            Form::Path => Selector::new(file_name(selector.as_str())),
            _ => selector.clone(),
        };
        let is_note = |one: &Entry| one.id.is_whole_file() && is_archived(one);
        name.select_exactly(&catalog.entries, lookup::ENTRY, is_note).map_err(|_| error)
    })
}

fn is_archived(entry: &Entry) -> bool {
    entry.id.source == memkit_core::SourceId::Archive
}

/// Whether `other` is a copy of `entry` or its index line, archived by `forget` or `tidy`.
fn is_archived_copy(other: &Entry, entry: &Entry) -> bool {
    let is_its_line = || {
        let named = format::note_linked_by(other);
        !other.id.is_whole_file()
            && named.is_some_and(|note| file_name(&note) == file_name(&entry.id.path))
    };
    let is_copy = other.body == entry.body
        && other.title == entry.title
        && (entry.kind != Kind::Diary || other.date == entry.date);
    is_archived(other) && (is_copy || entry.id.is_whole_file() && is_its_line())
}

pub(super) fn mentions(other: &Entry, entry: &Entry) -> bool {
    let words =
        text::spaced_words(&format!("{} {}", other.body, other.when[ListKey::Cues].join(" ")));
    let words = words + &text::spaced_words(other.superseded_by.as_deref().unwrap_or(""));
    let has = |name: &str| words.contains(&text::spaced_words(name));
    has(&entry.title) || entry.id.is_whole_file() && has(note::stem(&entry.id.path))
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Takes the entry out of all that memkit keeps outside the repository.
pub fn erase_traces(kit: &Kit, purged: &Purged) {
    for journal in kit.all_journals() {
        journal.erase(purged.files.clone());
    }
    let erased = activity::label(&purged.entry);
    traces::erase(kit.env, |label| label == erased && !purged.labels.contains(label));
    scrub_log(kit, &purged.labels);
}

/// Erases from the journal the changes that wrote `words` and were undone, so that no entry has
/// them. Returns whether there were any.
pub fn erase_undone(kit: &Kit, words: &str) -> bool {
    let history = undo::history(kit);
    let undone = history.operations.iter().filter(|one| history.is_undone(one));
    let files: HashSet<PathBuf> = undone.flat_map(|one| one.files_that_gained(words)).collect();
    if files.is_empty() {
        return false;
    }
    kit.journal().erase(files);
    traces::erase(kit.env, |_| false);
    scrub_log(kit, &HashSet::new());
    true
}

/// Drops all deleted notes from the activity log, since the erased one may have had other names.
fn scrub_log(kit: &Kit, labels_in_use: &HashSet<String>) {
    let root = &kit.project.root;
    let is_gone = |label: &str| {
        label.contains(".md") && !labels_in_use.contains(label) && !root.join(label).exists()
    };
    activity::scrub_project(kit.env, root, is_gone);
}

impl fmt::Display for Purged {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "Erased {}, from the archive, the cache and the undo journal too. This can't be \
            undone, and neither can earlier changes to the same files. Git's history and past \
            conversations may still have the text.",
            self.entry.id
        )?;
        if !self.mentions.is_empty() {
            let ids: Vec<String> = self.mentions.iter().map(EntryId::to_string).collect();
            write!(f, "\nThese still speak of it: {}", ids.join(", "))?;
        }
        Ok(())
    }
}
