//! `cue`: adds cues to notes, and changes nothing else in their files.

use std::fmt;

use anyhow::Result;
use memkit_core::text::count;
use memkit_core::{Entry, EntryId, Selector, Sought, usage};
use memkit_pack::catalog::{Catalog, Wanted};
use memkit_pack::transaction::Transaction;

use crate::input;
use crate::kit::Kit;

/// The cues that one note should have.
pub struct Cues {
    pub note: Selector,
    pub cues: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Cued {
    /// How many of the cues were new.
    pub added: usize,
    pub changed: Vec<EntryId>,
}

pub fn cue(kit: &Kit, transaction: &mut Transaction, requests: &[Cues]) -> Result<Cued> {
    kit.pack()?;
    let catalog = transaction.entries(Wanted::Facts);
    let mut cued = Cued::default();
    for request in requests {
        let entry =
            catalog.select(&request.note, Sought { noun: "note", listing: "memkit list" })?;
        let cues = input::list("a cue", &request.cues)?;
        // In a file of cues, a note may well have none.
        if cues.is_empty() && requests.len() == 1 {
            usage!("no cue given; add what the user might type when {} matters", entry.id);
        }

        let added = transaction.edit(&catalog, entry)?.add_cues(cues)?;
        if added > 0 {
            cued.added += added;
            cued.changed.push(entry.id.clone());
        }
    }
    Ok(cued)
}

/// The current notes and decisions that have no cues.
pub fn missing(kit: &Kit) -> Result<Vec<Entry>> {
    let mut entries = Catalog::read(kit.pack()?, Wanted::CurrentFacts).entries;
    entries.retain(|entry| entry.cues.is_empty());
    Ok(entries)
}

impl fmt::Display for Cued {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let cues = count(self.added, "cue");
        match &self.changed[..] {
            [] => f.write_str("Nothing to add: those cues are there already."),
            [id] => write!(f, "Added {cues} to {id}."),
            several => write!(f, "Added {cues} to {}.", count(several.len(), "note")),
        }
    }
}
