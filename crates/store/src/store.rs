//! The [`Store`]: the entries of all of a project's sources, as the files have them now.
//!
//! Ranking them is left to `search.rs`.

use std::cmp::Ordering;

use memkit_core::{Entry, Env, Kind, Link, Moment, Problem, SourceId, Status, Triggers};
use memkit_pack::Project;
use memkit_pack::format::{self, index};
use memkit_pack::scan::{File, Scan};
use memkit_rank::Corpus;

use crate::cache::{self, Flags, Index, Pointer};
use crate::sources::{self, Scope};
use crate::{folders, freshness};

#[cfg(test)]
mod tests;

/// A term is common if more than one entry in this many holds it.
const COMMON_ONE_IN: usize = 5;
/// But however small the store is, a term in no more entries than this is not.
const NEVER_COMMON: usize = 4;

pub struct Store<'a> {
    pub env: &'a Env,
    pub project: &'a Project,
    scope: Scope,
    index: Index,
    scan: Scan,
}

/// An entry that one of its triggers brought up.
#[derive(Clone, Debug)]
pub struct Fired<T> {
    pub entry: Entry,
    pub reason: T,
    /// Whether the trigger belongs to an entry that this one superseded.
    pub replaces: bool,
}

impl<'a> Store<'a> {
    /// Runs `read` on the store. If the cache proves damaged, it is rebuilt and `read` runs again,
    /// so `read` should act only through what it returns.
    pub fn with<T>(
        env: &'a Env,
        project: &'a Project,
        scope: Scope,
        mut read: impl FnMut(&Self) -> T,
    ) -> T {
        let name = match scope {
            Scope::Live => "notes",
            Scope::Archive => "archive",
        };
        let folder = folders::of_project(&env.cache, &project.root, name);

        cache::with(&folder, &project.root, |cache| {
            let scan = sources::scan(env, project, scope);
            let index = freshness::refresh(cache, &scan.files);
            let store = Self { env, project, scope, index, scan };
            store.index.answer(read(&store))
        })
    }

    pub fn files(&self) -> &[File] {
        &self.scan.files
    }

    /// What is wrong with the settings and the files, in a fixed order.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = self.project.config.problems.clone();
        problems.extend_from_slice(&self.scan.problems);
        problems.extend(self.index.problems().cloned());

        problems.sort_by(|one, other| {
            (&one.file, one.line, &one.message).cmp(&(&other.file, other.line, &other.message))
        });
        problems
    }

    /// Every entry of one kind or of all, by source, path and line.
    pub fn entries(&self, kind: Option<Kind>) -> Vec<Entry> {
        // Sorted by note, so that each note's lines are found without going through all.
        let mut pointers: Vec<Pointer> = self.index.pointers().collect();
        pointers.sort_by_key(|pointer| (pointer.note, self.index.doc(pointer.line).entry_order()));

        let mut entries = Vec::new();
        for number in self.index.numbers() {
            if kind.is_some_and(|kind| !self.index.doc(number).is_kind(kind)) {
                continue;
            }
            let first = pointers.partition_point(|pointer| pointer.note < number);
            let own = pointers[first..].iter().take_while(|pointer| pointer.note == number);
            entries.extend(self.entry_with(number, own));
        }

        entries.sort_by(|one, other| {
            one.id.source.cmp(&other.id.source).then_with(|| by_path_and_line(one, other))
        });
        entries
    }

    /// The project's `count` newest diary entries, oldest first.
    pub fn newest_diary(&self, count: usize) -> Vec<Entry> {
        let mut diary: Vec<u32> = self.diary().collect();
        diary.sort_by_key(|&number| self.index.doc(number).precedence());

        let newest = &diary[diary.len().saturating_sub(count)..];
        newest.iter().filter_map(|&number| self.index.entry(number)).collect()
    }

    /// When each of the project's diary entries was written.
    pub fn diary_moments(&self) -> impl Iterator<Item = Moment> {
        self.diary().map(|number| self.index.doc(number).moment())
    }

    fn diary(&self) -> impl Iterator<Item = u32> {
        self.index.numbers().filter(|&number| {
            let doc = self.index.doc(number);
            doc.is_kind(Kind::Diary) && doc.is_entry_from(SourceId::Project)
        })
    }

    /// The entries for whose triggers `fires` gives a reason: open items first, then by path and
    /// line. A superseded entry gives its successor, and a finished item nothing.
    pub fn triggered<T>(&self, mut fires: impl FnMut(&Triggers) -> Option<T>) -> Vec<Fired<T>> {
        let mut fired = Vec::new();
        for (number, triggers) in self.index.triggers() {
            let Some(reason) = fires(&triggers) else { continue };
            let Some(current) = self.in_force(number) else { continue };
            let Some(entry) = self.entry(current) else { continue };
            if entry.status != Status::Done {
                fired.push(Fired { entry, reason, replaces: current != number });
            }
        }

        fired.sort_by(|one, other| {
            items_first(&one.entry, &other.entry)
                .then_with(|| by_path_and_line(&one.entry, &other.entry))
                .then(one.replaces.cmp(&other.replaces))
        });
        fired
    }

    /// How many notes, of the pack and of the agent's own, don't say when they apply.
    pub fn untended(&self) -> usize {
        let docs = self.index.numbers_with(Flags::UNTENDED).map(|number| self.index.doc(number));
        let sources = [SourceId::Project, SourceId::AgentMemory];
        docs.filter(|doc| sources.iter().any(|&source| doc.is_entry_from(source))).count()
    }

    /// Whether `term` stands in so many entries that it says little.
    pub fn is_common(&self, term: &str) -> bool {
        self.index.numbers_holding(term).len() > NEVER_COMMON.max(self.index.size() / COMMON_ONE_IN)
    }

    /// The paths of the superseded entries, which an index line must no longer bring up.
    pub fn superseded_paths(&self) -> Vec<String> {
        let superseded = self.index.numbers_with(Flags::SUPERSEDED);
        let entries = superseded.filter_map(|number| self.index.entry(number));
        entries.map(|entry| entry.id.path).collect()
    }

    pub(crate) fn index(&self) -> &Index {
        &self.index
    }

    pub(crate) fn scope(&self) -> Scope {
        self.scope
    }

    /// The entry itself, or the last of its successors. `None` if it is superseded and has none.
    pub(crate) fn in_force(&self, mut number: u32) -> Option<u32> {
        // The archive is searched for what once held, so there each entry stands for itself.
        if self.scope == Scope::Archive {
            return Some(number);
        }
        for _ in 0..Link::MOST_SUCCESSORS {
            if !self.index.doc(number).has(Flags::SUPERSEDED) {
                return Some(number);
            }
            number = self.index.linked(number)?;
        }
        None
    }

    /// An entry as it is shown, with the hints of its index lines.
    pub(crate) fn entry(&self, number: u32) -> Option<Entry> {
        let mut pointers: Vec<Pointer> =
            self.index.pointers().filter(|pointer| pointer.note == number).collect();
        pointers.sort_by_key(|pointer| {
            let line = self.index.doc(pointer.line);
            (line.entry_order(), line.entry_name())
        });
        self.entry_with(number, pointers.iter())
    }

    /// An entry with the hints of the index lines `pointers`. `None` for an index line whose note
    /// is in the archive.
    fn entry_with<'p>(
        &self,
        number: u32,
        pointers: impl Iterator<Item = &'p Pointer>,
    ) -> Option<Entry> {
        let mut entry = self.index.entry(number)?;
        for line in pointers.filter_map(|pointer| self.index.entry(pointer.line)) {
            index::add_hint(&mut entry, &line.summary);
        }

        if self.index.doc(number).has(Flags::POINTER) && self.names_archived_note(&entry) {
            return None;
        }
        Some(entry)
    }

    fn names_archived_note(&self, line: &Entry) -> bool {
        // The cache keeps only a digest of the path.
        let note = format::note_named_by(line);
        note.is_some_and(|note| self.project.pack_or_default().has_archived(&note))
    }
}

fn by_path_and_line(one: &Entry, other: &Entry) -> Ordering {
    one.id.path.cmp(&other.id.path).then(one.id.line().cmp(&other.id.line()))
}

/// Puts items of the waiting list before all else.
fn items_first(one: &Entry, other: &Entry) -> Ordering {
    (other.kind == Kind::Waiting).cmp(&(one.kind == Kind::Waiting))
}
