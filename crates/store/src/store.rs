//! The [`Store`]: the entries of all of a project's sources, as the files have them now.
//!
//! Ranking them is left to `search.rs`.

use std::cell::OnceCell;
use std::cmp::Ordering;

use memkit_core::{Entry, Env, Kind, Link, Moment, Problem, SourceId, When};
use memkit_pack::Project;
use memkit_pack::format::{self, Format, index};
use memkit_pack::scan::{File, Scan};
use memkit_rank::Corpus;

use crate::cache::{self, Flags, Index, Pointer};
use crate::sources::{self, Scope};
use crate::{files, finished, folders};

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
    has_finished: bool,
    /// The index lines, by note and then in their order.
    pointers: OnceCell<Vec<Pointer>>,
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
        let folder = folders::of_project(&env.cache, &project.root, scope.folder());

        cache::with(&folder, &project.root, |cache| {
            let scan = sources::scan(env, project, scope);
            let index = files::refresh(cache, &scan.files, &folder.with_file_name("cuts"));
            let has_finished =
                scan.files.iter().rev().any(|file| matches!(file.format, Format::Finished(_)));
            let store =
                Self { env, project, scope, index, scan, has_finished, pointers: OnceCell::new() };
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
        problems.extend(self.index.problems());

        problems.sort_by(|one, other| {
            (&one.file, one.line, &one.message).cmp(&(&other.file, other.line, &other.message))
        });
        problems
    }

    /// Every entry of one kind or of all, by source, path and line.
    pub fn entries(&self, kind: Option<Kind>) -> Vec<Entry> {
        let numbers = self.index.numbers();
        let wanted =
            numbers.filter(|&number| kind.is_none_or(|kind| self.index.doc(number).is_kind(kind)));
        let mut entries: Vec<Entry> = wanted.filter_map(|number| self.entry(number)).collect();
        Entry::sort_and_dedup(&mut entries);
        entries
    }

    /// The project's `count` newest diary entries, oldest first.
    pub fn newest_diary(&self, count: usize) -> Vec<Entry> {
        let mut diary: Vec<u32> = self.diary().collect();
        let precedence = |&number: &u32| self.index.doc(number).precedence();
        let older = diary.len().saturating_sub(count);
        if older > 0 && count > 0 {
            diary.select_nth_unstable_by_key(older, precedence);
        }
        let newest = &mut diary[older..];
        newest.sort_by_key(precedence);
        newest.iter().filter_map(|&number| self.index.entry(number)).collect()
    }

    /// When each of the project's diary entries was written.
    pub fn diary_moments(&self) -> impl Iterator<Item = Moment> {
        self.diary().map(|number| self.index.doc(number).moment())
    }

    /// One that is dated after today is a plan or a slip, and tells nothing of the work so far.
    fn diary(&self) -> impl Iterator<Item = u32> {
        let tomorrow = Moment::end_of(self.env.today());
        self.index.numbers().filter(move |&number| {
            let doc = self.index.doc(number);
            doc.is_kind(Kind::Diary)
                && (doc.is_entry_from(SourceId::Project) || doc.is_entry_from(SourceId::Private))
                && doc.moment() < tomorrow
        })
    }

    /// The entries for whose triggers `fires` gives a reason: open items first, then by path and
    /// line. A superseded entry gives its successor, and a finished item nothing.
    pub fn triggered<T>(&self, mut fires: impl FnMut(&When) -> Option<T>) -> Vec<Fired<T>> {
        let mut fired = Vec::new();
        for (number, triggers) in self.index.triggers() {
            let Some(reason) = fires(&triggers) else { continue };
            let Some(current) = self.in_force(number) else { continue };
            let Some(entry) = self.entry(current) else { continue };
            if self.may_recall(&entry) {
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

    pub(crate) fn may_recall(&self, entry: &Entry) -> bool {
        !entry.is_obsolete() && !entry.is_expired(self.env.today())
    }

    /// How many notes, of the pack and of the agent's own, don't say when they apply.
    pub fn untended(&self) -> usize {
        let docs = self.index.numbers_with(Flags::UNTENDED).map(|number| self.index.doc(number));
        let sources = [SourceId::Project, SourceId::Private, SourceId::AgentMemory];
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

    /// The paths of the notes that have expired.
    pub fn expired_paths(&self) -> Vec<String> {
        let entries =
            self.index.numbers_with(Flags::EXPIRES).filter_map(|number| self.index.entry(number));
        let expired = entries.filter(|entry| entry.is_expired(self.env.today()));
        expired.map(|entry| entry.id.path).collect()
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
            number = self.successor(number)?;
        }
        None
    }

    /// Decision records are linked by their numbers, and a merge may have given two the same. The
    /// file that the link names then decides.
    fn successor(&self, old: u32) -> Option<u32> {
        let linked = self.index.linked(old)?;
        if !self.index.doc(old).is_entry_from(SourceId::Documents) {
            return Some(linked);
        }
        let name = self.index.doc(linked).entry_name();
        let same = self.index.numbers().filter(|&one| self.index.doc(one).entry_name() == name);
        let same: Vec<u32> = same.collect();
        if same.len() == 1 {
            return Some(linked);
        }
        let link = Link::to_successor(&self.index.entry(old)?)?.key();
        let is_named =
            |&one: &u32| self.index.entry(one).is_some_and(|one| Link::to(&one).key() == link);
        same.into_iter().find(is_named)
    }

    /// An entry as it is shown, with what its index lines and the archive say of it. `None` for an
    /// index line whose note is in the archive.
    pub(crate) fn entry(&self, number: u32) -> Option<Entry> {
        let mut entry = self.index.entry(number)?;
        if entry.id.is_whole_file() {
            for line in self.lines_naming(number).filter_map(|line| self.index.entry(line)) {
                index::join(&mut entry, &line);
            }
        } else if self.has_finished {
            finished::close_if_copy(&self.index, &mut entry);
        }
        if self.index.doc(number).has(Flags::POINTER) && self.names_archived_note(&entry) {
            return None;
        }
        Some(entry)
    }

    fn lines_naming(&self, note: u32) -> impl Iterator<Item = u32> {
        let pointers = self.pointers.get_or_init(|| {
            let mut pointers: Vec<Pointer> = self.index.pointers().collect();
            pointers.sort_unstable_by(|one, other| {
                let place = |pointer: &Pointer| {
                    let line = self.index.doc(pointer.line);
                    (line.entry_order(), line.entry_name())
                };
                one.note.cmp(&other.note).then_with(|| place(one).cmp(&place(other)))
            });
            pointers
        });
        let own = &pointers[pointers.partition_point(|pointer| pointer.note < note)..];
        own.iter().take_while(move |pointer| pointer.note == note).map(|pointer| pointer.line)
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
