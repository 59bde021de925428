//! `forget`: moves an entry and its index line to the archive of its own source.

use std::fmt;

use anyhow::Result;
use memkit_core::{Entry, EntryId, Selector, text};
use memkit_pack::catalog::Catalog;
use memkit_pack::transaction::{Kept, Transaction};

use super::reach::{self, Guards};
use crate::kit::Kit;

#[derive(Debug)]
pub struct Forgotten {
    pub id: EntryId,
    title: String,
    /// The file of the archive that has it now.
    archived_in: String,
}

pub fn forget(
    kit: &Kit,
    transaction: &mut Transaction,
    selector: &Selector,
    guards: Guards,
) -> Result<Forgotten> {
    let (catalog, entry, _) = reach::find(kit, transaction, selector)?;
    guards.check(&entry, "remove")?;
    let archived_in = move_to_archive(kit, transaction, &catalog, &entry)?;
    transaction.describe("forget", &entry.title);
    Ok(Forgotten { id: entry.id.clone(), title: text::clip(&entry.title, 70), archived_in })
}

/// Returns the file that has the entry then.
pub(super) fn move_to_archive(
    kit: &Kit,
    transaction: &mut Transaction,
    catalog: &Catalog,
    entry: &Entry,
) -> Result<String> {
    if entry.id.is_whole_file() {
        transaction.unlist_keeping(catalog, |note| note == entry.id.path, Kept::All)?;
    }
    let mut editor = transaction.edit(catalog, entry)?;
    let archived = editor.archive()?;
    editor.remove()?;
    Ok(kit.shown(&archived))
}

impl fmt::Display for Forgotten {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { id, title, archived_in } = self;
        write!(f, "Forgot {id} ({title}). It is in {archived_in}; `memkit undo` brings it back.")
    }
}
