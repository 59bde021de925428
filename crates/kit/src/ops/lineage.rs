//! A superseded entry hands its title and its cues down to its successor, so that a prompt in the
//! old words still finds that once the old entry is in the archive.
//!
//! As a rule `tidy` does it. In a team it is done at once: whoever tidies must not change a note
//! that somebody else may be editing.

use anyhow::Result;
use memkit_core::{Entry, EntryId, Link, ListKey, Status, When, text};
use memkit_pack::catalog::{Catalog, Wanted};
use memkit_pack::edits::Editor;
use memkit_pack::transaction::Transaction;

/// Runs [`inherit_cues`] for every entry, or for those in the file of `only`.
pub(crate) fn inherit_all_cues(
    transaction: &mut Transaction,
    only: Option<&EntryId>,
) -> Result<()> {
    let catalog = transaction.entries(Wanted::Facts);
    let is_meant = |entry: &&Entry| only.is_none_or(|id| id.path == entry.id.path);
    for old in catalog.entries.iter().filter(is_meant) {
        inherit_cues(transaction, &catalog, old)?;
    }
    Ok(())
}

/// If `old` is superseded, adds its title and cues to the cues of its latest successor.
pub(super) fn inherit_cues(
    transaction: &mut Transaction,
    catalog: &Catalog,
    old: &Entry,
) -> Result<()> {
    if old.status != Status::Superseded {
        return Ok(());
    }
    let successors =
        std::iter::successors(catalog.successor(old), |entry| catalog.successor(entry));
    let current =
        successors.take(Link::MAX_SUCCESSORS).find(|entry| entry.status != Status::Superseded);
    let Some(current) = current.filter(|entry| !catalog.is_dead_link(entry)) else { return Ok(()) };

    let mut cues = vec![text::truncate(&old.title, 80)];
    cues.retain(|title| *title != current.title);
    cues.extend_from_slice(&old.when[ListKey::Cues]);
    Editor::open(transaction, catalog, current)?.add_when(When::of(ListKey::Cues, cues))?;
    Ok(())
}
