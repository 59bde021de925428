//! The [`Store`]: the entries of all of a project's sources, as the files have them now.
//!
//! Ranking them is left to `search.rs`.

use std::cell::OnceCell;

use memkit_core::{Entry, Env, Kind, Link, Moment, Problem, SourceId, Status, When};
use memkit_pack::Project;
use memkit_pack::branch_copies::Replaced;
use memkit_pack::format::{self, Format, index};
use memkit_pack::scan::{File, Scan};
use memkit_rank::Corpus;

use crate::cache::{self, Doc, Flags, Index, Pointer};
use crate::sources::{self, Scope};
use crate::{files, finished, folders};

#[cfg(test)]
mod tests;

/// A term is common if more than one entry in this many holds it.
const COMMON_ONE_IN: usize = 5;
/// A term in at most this many entries is never common, however small the store is.
const NEVER_COMMON: usize = 4;

pub struct Store<'a> {
    pub env: &'a Env,
    pub project: &'a Project,
    pub(crate) scope: Scope,
    pub(crate) index: Index,
    scan: Scan,
    has_finished: bool,
    /// The index lines, by note and then in their order.
    pointers: OnceCell<Vec<Pointer>>,
    /// The number and the triggers of each entry that has any.
    triggers: OnceCell<Vec<(u32, When)>>,
    /// The notes that branch copies replace.
    replaced: OnceCell<Vec<Replaced>>,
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
            let (pointers, triggers, replaced) = Default::default();
            let store = Self {
                env,
                project,
                scope,
                index,
                scan,
                has_finished,
                pointers,
                triggers,
                replaced,
            };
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

        problems.sort_by(|a, b| (&a.file, a.line, &a.message).cmp(&(&b.file, b.line, &b.message)));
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

    /// The project's diary entries up to today. One with a later date is a plan or a typo.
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
        self.triggered_docs(|_, triggers| fires(triggers))
    }

    /// Like [`Self::triggered`], where `fires` can rule an entry out before it is read.
    pub(crate) fn triggered_docs<T>(
        &self,
        mut fires: impl FnMut(&Doc, &When) -> Option<T>,
    ) -> Vec<Fired<T>> {
        let mut fired = Vec::new();
        for &(number, ref triggers) in self.numbered_triggers() {
            let Some(reason) = fires(self.index.doc(number), triggers) else { continue };
            let Some(current) = self.current_version(number) else { continue };
            let Some(entry) = self.entry(current) else { continue };
            if self.may_recall(&entry) {
                fired.push(Fired { entry, reason, replaces: current != number });
            }
        }

        fired.sort_by_cached_key(|Fired { entry, replaces, .. }| {
            (entry.kind != Kind::Waiting, entry.id.path.clone(), entry.id.line(), *replaces)
        });
        fired
    }

    /// The triggers of all entries, in force or not. No entry is read for this.
    pub fn all_triggers(&self) -> impl Iterator<Item = &When> {
        self.numbered_triggers().iter().map(|(_, triggers)| triggers)
    }

    fn numbered_triggers(&self) -> &[(u32, When)] {
        self.triggers.get_or_init(|| self.index.triggers().collect())
    }

    pub(crate) fn may_recall(&self, entry: &Entry) -> bool {
        entry.is_in_force() && !entry.is_expired(self.env.today())
    }

    /// How many notes, of the pack and of the agent's own, don't say when they apply.
    pub fn untended(&self) -> usize {
        let docs = self.index.numbers_with(Flags::UNTENDED).map(|number| self.index.doc(number));
        let sources = [SourceId::Project, SourceId::Private, SourceId::AgentMemory];
        docs.filter(|doc| sources.iter().any(|&source| doc.is_entry_from(source))).count()
    }

    /// Whether `term` occurs in so many entries that it says little.
    pub fn is_common(&self, term: &str) -> bool {
        self.index.numbers_holding(term).len() > NEVER_COMMON.max(self.index.size() / COMMON_ONE_IN)
    }

    /// The paths of the files that are wholly superseded, which an index line must no longer bring
    /// up.
    pub fn superseded_paths(&self) -> Vec<String> {
        self.paths_wholly(Flags::SUPERSEDED, |_| true)
    }

    /// The paths of the files that have wholly expired.
    pub fn expired_paths(&self) -> Vec<String> {
        let today = self.env.today();
        self.paths_wholly(Flags::EXPIRES, |entry| entry.is_expired(today))
    }

    /// The notes that have `flags` and pass `test`, and the documents of which every entry does. A
    /// list of the pack is never among them, since it will get new items.
    fn paths_wholly(&self, flags: Flags, test: impl Fn(&Entry) -> bool) -> Vec<String> {
        let mut paths = Vec::new();
        for (_, numbers) in self.index.live_records() {
            let flagged = numbers.clone().filter(|&number| self.index.doc(number).has(flags));
            let gone: Vec<Entry> =
                flagged.filter_map(|number| self.index.entry(number)).filter(&test).collect();
            let is_all = gone.len() == numbers.len();
            let mut ids = gone.into_iter().map(|entry| entry.id);
            let whole = ids.find(|id| id.is_whole_file() || is_all && !id.source.is_pack());
            paths.extend(whole.map(|id| id.path));
        }
        paths
    }

    /// The entry itself, or the last of its successors. `None` if it is superseded and has none.
    pub(crate) fn current_version(&self, mut number: u32) -> Option<u32> {
        // The archive is searched for history, so its entries aren't replaced by their successors.
        if self.scope == Scope::Archive {
            return Some(number);
        }
        for _ in 0..Link::MAX_SUCCESSORS {
            if !self.index.doc(number).has(Flags::SUPERSEDED) {
                return Some(number);
            }
            number = self.successor(number)?;
        }
        None
    }

    /// The entry that superseded `old`. Decision records are linked by number, and a merge may have
    /// given two the same one. The file that the link names then decides.
    fn successor(&self, old: u32) -> Option<u32> {
        let linked = self.index.linked(old)?;
        if !self.index.doc(old).is_entry_from(SourceId::Documents) {
            return Some(linked);
        }
        let name = self.index.doc(linked).entry_name();
        let namesakes: Vec<u32> = self
            .index
            .numbers()
            .filter(|&number| self.index.doc(number).entry_name() == name)
            .collect();
        if namesakes.len() == 1 {
            return Some(linked);
        }
        let link = Link::to_successor(&self.index.entry(old)?)?.key();
        namesakes.into_iter().find(|&number| {
            self.index.entry(number).is_some_and(|entry| Link::to(&entry).key() == link)
        })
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
        if self.is_replaced_on_a_branch(&entry) {
            entry.status = Status::Superseded;
        }
        Some(entry)
    }

    /// A guard or a check is lifted only by a change to its own file.
    fn is_replaced_on_a_branch(&self, entry: &Entry) -> bool {
        let read = || {
            let copies = self.files().iter().filter(|file| file.source() == SourceId::Branch);
            copies.flat_map(|copy| Replaced::by_copy(&copy.path())).collect()
        };
        entry.id.source == SourceId::Project
            && entry.is_fact()
            && !entry.when.can_stop()
            && self.replaced.get_or_init(read).iter().any(|replaced| replaced.is(entry))
    }

    fn lines_naming(&self, note: u32) -> impl Iterator<Item = u32> {
        let pointers = self.pointers.get_or_init(|| {
            let mut pointers: Vec<Pointer> = self.index.pointers().collect();
            let position = |pointer: &Pointer| {
                let line = self.index.doc(pointer.line);
                (line.entry_order(), line.entry_name())
            };
            pointers.sort_unstable_by(|a, b| {
                a.note.cmp(&b.note).then_with(|| position(a).cmp(&position(b)))
            });
            pointers
        });
        let rest = &pointers[pointers.partition_point(|pointer| pointer.note < note)..];
        rest.iter().take_while(move |pointer| pointer.note == note).map(|pointer| pointer.line)
    }

    fn names_archived_note(&self, line: &Entry) -> bool {
        // The cache keeps only a digest of the path.
        let note = format::note_linked_by(line);
        note.is_some_and(|note| self.project.pack_or_default().has_archived(&note))
    }
}
