//! The notes that the user has dropped, which are never learned again.
//!
//! `forget` leaves a note in the archive. One that was purged, or deleted by hand, is known from
//! the ledger: digests of the name and the title of every note that a pass has written.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use memkit_core::{Entry, hash, text};
use memkit_pack::Audience;
use memkit_pack::format::note;
use memkit_pack::transaction::Transaction;
use memkit_rank::similarity;
use memkit_store::{Scope, Store};

use crate::kit::Kit;

const LEDGER: &str = "learned.txt";
const LEDGER_HEADING: &str = "# Digests of each learned note's name and title. A note that is \
    listed here, and is gone, is not learned again.\n";
/// A title this similar to a forgotten one says the same.
const MIN_SIMILARITY: f32 = 0.75;

#[derive(Default)]
pub(super) struct Forgotten {
    /// The titles that the archive has, newest first.
    pub titles: Vec<String>,
    /// Digests of names and titles.
    digests: HashSet<String>,
}

impl Forgotten {
    /// `facts` are all those that the project has, the superseded ones too.
    pub(super) fn load(kit: &Kit, facts: &[Entry]) -> Self {
        let archived = Store::with(kit.env, kit.project, Scope::Archive, |it| it.entries(None));
        let (ended, mut dropped): (Vec<Entry>, Vec<Entry>) = archived
            .into_iter()
            .filter(|entry| entry.is_fact() && !is_index_line(entry))
            .partition(|entry| entry.is_obsolete() || entry.is_expired(kit.env.today()));
        dropped.sort_by_key(|entry| Reverse(entry.day()));

        let name_of = |entry: &Entry| digest(note::untagged(&entry.id.path));
        let present: HashSet<String> = facts.iter().chain(&ended).map(name_of).collect();
        let ledger =
            ledger_file(kit).map(|file| kit.project.site().unfenced().text_or_empty(&file));
        let ledger = ledger.unwrap_or_default();
        let lines = ledger.lines().filter_map(|line| line.split_once(' '));
        let gone = lines.filter(|(name, _)| !present.contains(*name));
        Self {
            titles: dropped.into_iter().map(|entry| entry.title).collect(),
            digests: gone.flat_map(|(name, title)| [name.into(), title.into()]).collect(),
        }
    }

    pub(super) fn has_name(&self, name: &str) -> bool {
        self.digests.contains(&digest(name))
    }

    pub(super) fn has_title(&self, title: &str) -> bool {
        let is_alike = |old: &String| {
            digest(old) == digest(title) || similarity::between(old, title) >= MIN_SIMILARITY
        };
        self.digests.contains(&digest(title)) || self.titles.iter().any(is_alike)
    }
}

/// Adds `note` to the ledger. `undo` takes that back with the note, which is then not forgotten.
pub(super) fn add_to_ledger(kit: &Kit, transaction: &mut Transaction, note: &Entry) -> Result<()> {
    let file = ledger_file(kit)?;
    let ledger = transaction.read(&file)?.unwrap_or_else(|| LEDGER_HEADING.to_owned());
    let line = format!("{} {}\n", digest(note::untagged(&note.id.path)), digest(&note.title));
    if ledger.contains(&line) { Ok(()) } else { transaction.write(&file, ledger + &line) }
}

fn ledger_file(kit: &Kit) -> Result<PathBuf> {
    Ok(kit.for_audience(Audience::Private).pack()?.home().join(LEDGER))
}

/// The archive also keeps the index lines of notes that were superseded.
fn is_index_line(entry: &Entry) -> bool {
    !entry.id.is_whole_file() && entry.body.starts_with('[')
}

fn digest(words: &str) -> String {
    format!("{:012x}", hash(text::spaced_words(words)) >> 16)
}
