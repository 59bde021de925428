//! The notes that the user has dropped, which are never learned again, and the rules that they have
//! reversed, which no older message brings back.
//!
//! `forget` leaves a note in the archive. One that was purged, or deleted by hand, is known from
//! the ledger: hashes of the name and the title of every note that a pass has written.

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

use super::permissions;
use crate::kit::Kit;

const LEDGER: &str = "learned.txt";
const LEDGER_HEADING: &str = "# Hashes of each learned note's name and title. A note that is \
    listed here, and is gone, is not learned again.\n";
/// In the ledger, these follow the name of a rule that forbids something, or allows it.
const BAN: &str = "!";
const PERMISSION: &str = "+";
/// A title this similar to a forgotten one says the same.
const MIN_SIMILARITY: f32 = 0.75;

#[derive(Default)]
pub(super) struct Forgotten {
    /// Those that the archive has, newest first.
    pub archived: Vec<Entry>,
    /// Learned notes that were retired. Each has the day of that as its date.
    pub retired: Vec<Entry>,
    /// From the ledger, the keys of the names and titles of notes that are gone.
    keys: HashSet<String>,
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

        let name_of = |entry: &Entry| words_hash(note::untagged(&entry.id.path));
        let present: HashSet<String> = facts.iter().chain(&ended).map(name_of).collect();
        let ledger =
            ledger_file(kit).map(|file| kit.project.site().unfenced().text_or_empty(&file));
        let ledger = ledger.unwrap_or_default();
        let lines = ledger.lines().filter_map(|line| line.split_once(' '));
        let gone = lines.filter(|(name, _)| {
            !present.contains(name.trim_end_matches(BAN).trim_end_matches(PERMISSION))
        });
        let is_retired = |note: &&Entry| note.is_obsolete() && note.learned_from.is_some();
        Self {
            archived: dropped,
            retired: facts.iter().chain(&ended).filter(is_retired).cloned().collect(),
            keys: gone.flat_map(|(name, title)| [name.into(), title.into()]).collect(),
        }
    }

    /// Whether a note with this `name` was dropped, unless its `title` said the opposite.
    pub(super) fn has_name(&self, name: &str, title: &str) -> bool {
        let is_opposite = |old: &Entry| {
            note::untagged(&old.id.path) == name
                && permissions::ruled_out(&old.title)
                    .zip(permissions::ruled_out(title))
                    .is_some_and(|(old, new)| old != new)
        };
        self.keys.contains(&name_key(name, title)) && !self.archived.iter().any(is_opposite)
    }

    pub(super) fn has_title(&self, title: &str) -> bool {
        self.keys.contains(&words_hash(title))
            || self.archived.iter().any(|old| says_the_same(&old.title, title))
    }
}

/// Whether two titles are one rule. "Use npm, not pnpm" has the terms of its opposite, too.
pub(super) fn says_the_same(title: &str, other: &str) -> bool {
    words_hash(title) == words_hash(other)
        || similarity::between(title, other) >= MIN_SIMILARITY
            && permissions::ruled_out(title) == permissions::ruled_out(other)
}

/// Adds `note` to the ledger. `undo` takes that back with the note, which is then not forgotten.
pub(super) fn add_to_ledger(kit: &Kit, transaction: &mut Transaction, note: &Entry) -> Result<()> {
    let file = ledger_file(kit)?;
    let ledger = transaction.read(&file)?.unwrap_or_else(|| LEDGER_HEADING.to_owned());
    let line = format!(
        "{} {}\n",
        name_key(note::untagged(&note.id.path), &note.title),
        words_hash(&note.title)
    );
    if ledger.contains(&line) { Ok(()) } else { transaction.write(&file, ledger + &line) }
}

fn ledger_file(kit: &Kit) -> Result<PathBuf> {
    Ok(kit.for_audience(Audience::Private).pack()?.home().join(LEDGER))
}

/// The archive also keeps the index lines of notes that were superseded.
fn is_index_line(entry: &Entry) -> bool {
    !entry.id.is_whole_file() && entry.body.starts_with('[')
}

fn name_key(name: &str, title: &str) -> String {
    let mark = if permissions::is_ban(title) {
        BAN
    } else if permissions::grants(title, "") {
        PERMISSION
    } else {
        ""
    };
    words_hash(name) + mark
}

fn words_hash(words: &str) -> String {
    format!("{:012x}", hash(text::spaced_words(words)) >> 16)
}
