//! Moves an entry from the shared pack to the private one, or back.

use std::path::Path;

use anyhow::{Context, Result};
use memkit_core::{Entry, EntryId, Hint, Kind, LastingIds, Link, SourceId, Status, fail, paths};
use memkit_pack::branch_copies::Replaced;
use memkit_pack::catalog::Wanted;
use memkit_pack::edits::{self, Appended, Editor, Kept, NewEntry};
use memkit_pack::syntax::front_matter;
use memkit_pack::transaction::Transaction;
use memkit_pack::{Audience, Part, Source};

use crate::kit::Kit;
use crate::learning;
use crate::ops::fact::Fact;
use crate::ops::{note, purge};

/// Moves the entry `id` to the pack of `kit.audience`, and returns it. Nothing is archived.
pub(super) fn move_entry(kit: &Kit, transaction: &mut Transaction, id: &EntryId) -> Result<Entry> {
    let catalog = &kit.entries_with_copies(transaction, Wanted::Everything);
    let entry = catalog.entries_of(&id.path).iter().find(|one| one.id.line() == id.line());
    let entry =
        entry.with_context(|| format!("{id} is not in this project's memory, so it stays"))?;
    if entry.is_obsolete() {
        let lasting = LastingIds::among(&catalog.entries).of(entry).quoted();
        let purge = Hint::Run(format!("forget {lasting} --purge"));
        fail!("{id} is {}; {} erases it", entry.status, purge);
    }
    if entry.status == Status::NeedsYes && kit.audience == Audience::Shared {
        let accept = Hint::Run(format!("edit {} --accept", entry.short_id()));
        fail!("{id} waits for the user's yes, so it can't be shared; {} gives that", accept);
    }
    if entry.kind == Kind::Diary
        && kit.audience != Audience::Private
        && kit.pack()?.has_private_diary()
    {
        fail!(
            "in a team the diary is private; save what the others should know with {}",
            Hint::run("note")
        );
    }

    let mut new = Editor::open(transaction, catalog, entry)?.to_new_entry()?;
    if id.is_whole_file() {
        // Its new index line says what the old one did.
        new.entry.summary.clone_from(&entry.summary);
        // A told rule keeps the name that its short id comes from.
        new.name = entry.is_told().then(|| paths::untagged(&id.path).to_owned());
        new.written = new.written.map(|text| front_matter::remove(&text, "private"));
        if entry.is_learned() {
            new.written = new.written.map(|text| learning::for_sharing(&text));
            new.entry.status = Status::Final;
        }
        edits::unlist(transaction, catalog, |note| note == id.path, Kept::Nothing)?;
    }
    let added = add(kit, transaction, new)?;
    transaction.record_move(&catalog.file_of(entry).path, &kit.project.root.join(&added.path))?;
    Editor::open(transaction, catalog, entry)?.remove()?;

    if entry.id.source == SourceId::Branch && kit.audience == Audience::Shared {
        supersede_replaced(transaction, &catalog.file_of(entry).path, &added.link)?;
    }

    // An item's new line number is known only from reading its file again.
    let now = transaction.entries(Wanted::Everything);
    let is_moved = |one: &&Entry| one.id.is_whole_file() || one.body == added.entry.body;
    let moved = now.entries_of(&added.path).iter().rfind(is_moved);
    Ok(moved.unwrap_or(&added.entry).clone())
}

/// An entry that is kept from a deleted branch replaces here what it replaced there.
fn supersede_replaced(transaction: &mut Transaction, copy: &Path, successor: &Link) -> Result<()> {
    for replaced in Replaced::by_copy(copy) {
        let catalog = transaction.entries(Wanted::CurrentFacts);
        if let Some(old) = catalog.entries.iter().find(|old| replaced.is(old)) {
            Editor::open(transaction, &catalog, old)?.supersede(successor)?;
        }
    }
    Ok(())
}

fn add(kit: &Kit, transaction: &mut Transaction, mut new: NewEntry) -> Result<Appended> {
    let fact = Fact::of_entry(&new.entry, new.weight);
    let part = match new.entry.kind {
        Kind::Waiting => Part::Waiting,
        Kind::Diary => Part::Diary,
        _ if new.written.is_some() && kit.pack()?.notes.is_some() => {
            return kit.append_note(transaction, &new);
        }
        _ => fact.part(),
    };
    if new.entry.is_fact() {
        let slot = kit.pack()?.slot(part);
        new = note::for_slot(kit, transaction, fact.entry.clone(), &fact, &slot)?;
    }
    kit.append(transaction, part, &new)
}

/// The shared entries, archived ones too, that still have the title of `entry`, or link to it.
pub(super) fn mentions(kit: &Kit, transaction: &Transaction, entry: &Entry) -> Vec<EntryId> {
    let archive = [Source::of_archive(kit.project.pack_or_default())];
    let all = transaction.entries_also(&archive, Wanted::Everything).entries.into_iter();
    let mentions_entry = |other: &Entry| !other.is_private() && purge::mentions(other, entry);
    all.filter(mentions_entry).map(|other| other.id).collect()
}
