//! The two halves of a purge: the change to the files, and then to what is kept outside them.

use std::collections::HashSet;
use std::fmt;

use anyhow::{Context, Result};
use memkit_core::selector::Form;
use memkit_core::{Entry, Hint, Selector, fail, paths, text};
use memkit_pack::catalog::{Catalog, Wanted};
use memkit_pack::syntax::phrase::Phrase;
use memkit_pack::transaction::{Erasure, Trace, Transaction};
use memkit_pack::{Source, branch_copies};
use memkit_store::state::{activity, traces};

use super::entry::{self, is_archived, mentions};
use super::texts::text_of;
use super::{tending, words};
use crate::kit::Kit;
use crate::ops::lookup::Place;

/// The reply names this many of the entries that still mention the erased one.
const MAX_MENTIONS: usize = 5;

pub struct Purged {
    removed: Removed,
    /// The files that were changed, as messages give them.
    files: Vec<String>,
    trace: Trace,
    /// The labels of the other entries in the activity log.
    labels: HashSet<String>,
}

/// What a purge took out of the files.
#[derive(Default)]
struct Removed {
    /// `None` if the purge was of words that no entry has.
    entry: Option<Entry>,
    /// The words that were typed, if no entry in use has them any more.
    words: Option<Phrase>,
    /// The entries and handoffs that still speak of the entry.
    mentions: Vec<String>,
    /// The [`Entry::lasting_digest`] of an item, by which `doctor` knows it if it comes back.
    digest: Option<u64>,
}

/// Removes what `selector` names from the files. After the commit, call [`erase_traces`].
pub fn purge(kit: &Kit, transaction: &mut Transaction, selector: &Selector) -> Result<Purged> {
    let mut all = all_entries(kit, transaction);
    if selector.form == Form::Words {
        // A handoff says many things, so words name only their own lines in it.
        let is_handoff = |path: &str| words::holds_old_handoffs(path.as_ref());
        all.retain(|entry| !is_handoff(&entry.id.path));
    }
    let mut trace = Trace::default();
    let (removed, unmatched) = match entry::select(kit, &all, selector) {
        Ok(entry) if means_earlier_text(kit, transaction, selector, entry) => {
            let removed = remove_words(kit, transaction, &all, selector, &mut trace)?;
            (Removed { mentions: vec![entry.id.to_string()], ..removed }, None)
        }
        Ok(entry) => (remove_entry(kit, transaction, &all, entry, selector, &mut trace)?, None),
        Err(error) if entry::by_file_name(selector).names_any(&all.entries) => return Err(error),
        Err(error) => (remove_words(kit, transaction, &all, selector, &mut trace)?, Some(error)),
    };
    if let Some(words) = &removed.words {
        tending::cut_words(kit, transaction, words)?;
        trace.add_words(words.clone(), transaction);
    }

    let files: Vec<String> = transaction.changed().map(|file| kit.shown(file)).collect();
    let erasure = find_in_journals(kit, &trace);
    erasure.check_writable()?;
    if let Some(error) = unmatched.filter(|_| files.is_empty() && erasure.count() == 0) {
        return Err(error);
    }
    transaction.erase();
    transaction.describe("forget --purge", "");
    let is_erased = |other: &Entry| removed.entry.as_ref().is_some_and(|one| one.id == other.id);
    let in_use = all.entries.iter().filter(|other| !is_erased(other) && !is_archived(other));
    let labels = in_use.map(activity::label).collect();
    Ok(Purged { removed, files, trace, labels })
}

/// Whether the typed words are only scattered over `entry`, while the journal has them as typed.
fn means_earlier_text(
    kit: &Kit,
    transaction: &Transaction,
    selector: &Selector,
    entry: &Entry,
) -> bool {
    let Some(words) = typed_words(selector) else { return false };
    let is_named = selector.is_short_id_of(entry) || words.is_in(&entry.id.to_string());
    if is_named || words.is_in(&entry.all_words()) {
        return false;
    }
    let mut trace = Trace::default();
    trace.add_words(words, transaction);
    find_in_journals(kit, &trace).count() > 0
}

fn all_entries(kit: &Kit, transaction: &Transaction) -> Catalog {
    let sources: Vec<Source> = Place::all(kit).iter().flat_map(Place::sources).collect();
    transaction.entries_also(&sources, Wanted::Everything)
}

fn remove_entry(
    kit: &Kit,
    transaction: &mut Transaction,
    all: &Catalog,
    entry: &Entry,
    selector: &Selector,
    trace: &mut Trace,
) -> Result<Removed> {
    tending::cut_entry(kit, transaction, all, entry)?;
    let place = Place::of(Place::all(kit), all, entry);
    place.enter(transaction);
    let left = entry::remove(transaction, &place, entry)?;
    let kept: Vec<String> =
        left.files.values().map(|one| text_of(transaction, &one.path)).collect();
    *trace = Trace::of_removed(transaction, kept.iter().map(String::as_str));
    // An earlier purge may have erased the operation that archived the note.
    let file = &all.file_of(entry).path;
    if let Some(notes) = file.ancestors().nth(2).filter(|_| is_archived(entry)) {
        let original = notes.join(entry::file_name(&entry.id.path));
        if entry.id.is_whole_file() && !original.exists() {
            trace.add_file(&original);
        }
    }

    let others = left.entries.iter().filter(|other| mentions(other, entry));
    let has_twin = left.entries.iter().any(|one| one.lasting_digest() == entry.lasting_digest());
    let mut removed = Removed {
        entry: Some(entry.clone()),
        words: None,
        mentions: others.map(|other| other.id.to_string()).collect(),
        digest: (!entry.id.is_whole_file() && !has_twin).then(|| entry.lasting_digest()),
    };
    if let Some(words) = typed_words(selector) {
        remove_from_handoffs(kit, transaction, words, &mut removed)?;
    }
    Ok(removed)
}

/// Cuts out of the handoffs the lines with `words` that only repeat the removed entry.
fn remove_from_handoffs(
    kit: &Kit,
    transaction: &mut Transaction,
    words: Phrase,
    removed: &mut Removed,
) -> Result<()> {
    let all = all_entries(kit, transaction);
    let said = removed.entry.as_ref().map_or("", |entry| &entry.body);
    for handoff in words::handoffs(kit, transaction, &all) {
        let is_copy = |line: &str| words::is_copied_from(line, said);
        words::cut_from_handoff(transaction, &handoff, &words, is_copy)?;
        let shown = kit.shown(&handoff.path);
        let is_named = removed.mentions.iter().any(|id| id.starts_with(&shown));
        if !is_named && words.is_in(&text_of(transaction, &handoff.path)) {
            removed.mentions.push(shown);
        }
    }
    let is_kept = all.files.values().any(|file| words.is_in(&text_of(transaction, &file.path)));
    removed.words = (!is_kept && removed.mentions.is_empty()).then_some(words);
    Ok(())
}

/// Removes what no entry has any more: words from the handoffs and the archive, or the history of
/// a file that is gone.
fn remove_words(
    kit: &Kit,
    transaction: &mut Transaction,
    all: &Catalog,
    selector: &Selector,
    trace: &mut Trace,
) -> Result<Removed> {
    let Some(words) = typed_words(selector) else {
        let file = kit.project.root.join(selector.as_str());
        if !paths::is_present(&file) {
            trace.add_file(&file);
        }
        return Ok(Removed::default());
    };
    let handoffs = words::handoffs(kit, transaction, all);
    if let Some(place) = words::find_in_use(transaction, all, &handoffs, &words) {
        fail!(
            "nothing was erased, since {place} has those words beside others; erase that entry \
            with {}, or edit them out and purge them again",
            Hint::run(format!("forget {} --purge", shlex::try_quote(&place)?))
        );
    }
    for handoff in &handoffs {
        words::cut_from_handoff(transaction, handoff, &words, |_| true)?;
    }
    words::cut_from_archives(kit, transaction, &words)?;
    Ok(Removed { words: Some(words), ..Removed::default() })
}

fn typed_words(selector: &Selector) -> Option<Phrase> {
    if selector.form == Form::Words { Phrase::new(selector.as_str()) } else { None }
}

/// Another project's journal may have changed a global note, or one of the agent's own.
fn find_in_journals(kit: &Kit, trace: &Trace) -> Erasure {
    let places = Place::all(kit);
    let mut folders: Vec<_> =
        places.iter().filter_map(|place| paths::real(place.folder())).collect();
    folders.extend(traces::stranded_roots(kit.env));
    Erasure::find(kit.all_journals(), &folders, trace)
}

/// Takes the text out of all that memkit keeps outside the files, and says what became of it.
pub fn erase_traces(kit: &Kit, purged: &Purged) -> Result<String> {
    let Purged { removed, trace, labels, .. } = purged;
    // The journals may have changed while the user was asked.
    let erasure = find_in_journals(kit, trace);
    let in_journals = erasure.apply();
    if let Some(digest) = removed.digest {
        kit.journal().add_purged(digest);
    }

    if let Some((folder, _)) = kit.project.branch_copy_folder() {
        branch_copies::erase(&folder, |text| {
            removed.words.as_ref().is_some_and(|it| it.is_in(text))
        });
    }

    let label = removed.entry.as_ref().map(activity::label);
    let is_erased = |one: &str| {
        let has_words = removed.words.as_ref().is_some_and(|words| words.is_in(one));
        (label.as_deref() == Some(one) || has_words) && !labels.contains(one)
    };
    // The note may have had other names, so this project's log loses all that are gone.
    let root = &kit.project.root;
    let is_gone =
        |one: &str| one.contains(".md") && !labels.contains(one) && !root.join(one).exists();
    let in_caches = traces::erase(kit.env, is_erased);
    let in_log = activity::scrub_project(kit.env, root, is_gone);
    in_journals.and(in_caches).and(in_log).context(
        "a copy of the text is left outside the memory, which you have to delete by hand",
    )?;

    let journal = match erasure.count() {
        0 => String::new(),
        count => {
            format!("Erased {} that had it from the undo journal. ", text::count(count, "change"))
        }
    };
    Ok(format!(
        "{journal}This can't be undone. Git's history and past conversations may still have the \
        text."
    ))
}

impl fmt::Display for Purged {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Removed { entry, mentions, .. } = &self.removed;
        let files = self.files.join(", ");
        match entry {
            Some(entry) => write!(f, "Erased {}.", entry.id)?,
            None if files.is_empty() => f.write_str("Only the undo journal has that.")?,
            None => write!(f, "Erased the lines with those words from {files}.")?,
        }
        if !mentions.is_empty() {
            let first = &mentions[..mentions.len().min(MAX_MENTIONS)];
            write!(f, "\nThese still speak of it: {}", first.join(", "))?;
        }
        Ok(())
    }
}
