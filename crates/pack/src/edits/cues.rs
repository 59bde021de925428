//! Sets the cues and triggers of a document's entry, which are kept in the pack's cues file.

use anyhow::Result;
use memkit_core::Entry;

use crate::catalog::Catalog;
use crate::format::cues;
use crate::transaction::Transaction;

/// Gives the entry `old` of `catalog` the cues and triggers of `new`.
pub fn set_source_cues(
    transaction: &mut Transaction,
    catalog: &Catalog,
    old: &Entry,
    new: &Entry,
) -> Result<()> {
    let path = transaction.pack.cues_file();
    let text = transaction.read(&path)?.unwrap_or_else(|| cues::BLANK.to_owned());
    let changed = cues::changed(&text, old, new, catalog.entries_of(&old.id.path))?;
    if old == new { Ok(()) } else { transaction.write(&path, changed) }
}
