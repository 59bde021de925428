//! Says when an entry of a document applies. That goes into a file of the pack.

use anyhow::Result;
use memkit_core::Entry;

use super::draft::Transaction;
use crate::catalog::Catalog;
use crate::format::cues;

impl Transaction<'_> {
    /// Has the entry `old` of `catalog` apply as `new` does.
    pub fn tend(&mut self, catalog: &Catalog, old: &Entry, new: &Entry) -> Result<()> {
        let path = self.pack.cues_file();
        let text = self.read(&path)?.unwrap_or_else(|| cues::BLANK.to_owned());
        let changed = cues::changed(&text, old, new, catalog.entries_of(&old.id.path))?;
        if old == new { Ok(()) } else { self.write(&path, changed) }
    }
}
