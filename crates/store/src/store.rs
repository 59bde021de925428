//! The [`Store`]: the entries of all of a project's sources, as the files have them now.

use memkit_core::SourceId;
use memkit_core::{Entry, Env, Kind, Problem, Triggers, text};
use memkit_pack::Project;
use memkit_pack::scan::{File, Scan};
use memkit_rank::Corpus;

use crate::cache::{self, Doc, Index, flag};
use crate::sources::{Scope, scan};
use crate::{files, folders};

/// A chain of successors longer than this is a loop.
const MOST_SUCCESSORS: usize = 100;

pub struct Fired<T> {
    pub entry: Entry,
    pub reason: T,
    pub replaces: bool,
}

pub struct Store<'a> {
    pub env: &'a Env,
    pub project: &'a Project,
    pub(crate) scope: Scope,
    pub(crate) index: Index,
    scan: Scan,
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
        let folder = folders::of_project(
            &env.cache,
            &project.root,
            if scope == Scope::Live { "notes" } else { "archive" },
        );
        cache::with(&folder, &project.root, |cache| {
            let scan = scan(env, project, scope);
            let store =
                Self { env, project, scope, index: files::refresh(cache, &scan.files), scan };
            (read(&store), store.index.is_damaged())
        })
    }

    pub fn files(&self) -> &[File] {
        &self.scan.files
    }

    /// What is wrong with the settings and the files, in a fixed order.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems: Vec<Problem> = self
            .project
            .config
            .problems
            .iter()
            .chain(&self.scan.problems)
            .chain(self.index.problems())
            .cloned()
            .collect();
        problems.sort_by(|one, other| {
            (&one.file, one.line, &one.message).cmp(&(&other.file, other.line, &other.message))
        });
        problems
    }

    /// Every entry of one kind or of all, by source and line.
    pub fn entries(&self, kind: Option<Kind>) -> Vec<Entry> {
        let wanted = self.index.numbers().filter(|&number| {
            kind.is_none_or(|kind| self.index.docs[number as usize].kind == kind as u8)
        });
        let mut lines: Vec<(u32, u32)> =
            self.index.pointers().map(|(line, note)| (note, line)).collect();
        lines.sort_by_key(|&(note, line)| (note, self.index.docs[line as usize].order));
        let entries = wanted.filter_map(|number| {
            let own = lines[lines.partition_point(|line| line.0 < number)..]
                .iter()
                .take_while(|line| line.0 == number)
                .map(|line| line.1);
            Some((self.index.docs[number as usize].origin, self.entry_with(number, own)?))
        });
        let mut entries: Vec<(u8, Entry)> = entries.collect();
        entries.sort_by(|one, other| {
            (one.0, &one.1.id.path, one.1.id.line()).cmp(&(
                other.0,
                &other.1.id.path,
                other.1.id.line(),
            ))
        });
        entries.into_iter().map(|(_, entry)| entry).collect()
    }

    /// The project's diary entries, each with its number.
    fn diary(&self) -> impl Iterator<Item = (u32, &Doc)> {
        self.index.numbers().map(|number| (number, &self.index.docs[number as usize])).filter(
            |(_, doc)| doc.kind == Kind::Diary as u8 && doc.origin == SourceId::Project as u8,
        )
    }

    /// The project's `count` newest diary entries, oldest first.
    pub fn newest_diary(&self, count: usize) -> Vec<Entry> {
        let mut diary: Vec<_> = self.diary().collect();
        diary.sort_by_key(|(_, doc)| (doc.moment, doc.order, doc.name));
        diary[diary.len().saturating_sub(count)..]
            .iter()
            .filter_map(|&(number, _)| self.index.entry(number))
            .collect()
    }

    /// When each of the project's diary entries was written, in minutes since 1970.
    pub fn diary_moments(&self) -> impl Iterator<Item = memkit_core::Moment> {
        self.diary().map(|(_, doc)| memkit_core::Moment(doc.moment))
    }

    /// The entries in force whose triggers `fires` accepts, each with what it returned. A superseded
    /// one gives its successor, and `true` to say so.
    pub fn triggered<T>(&self, mut fires: impl FnMut(&Triggers) -> Option<T>) -> Vec<Fired<T>> {
        let fired = self.index.triggers().filter_map(|(number, triggers)| {
            let reason = fires(&triggers)?;
            let current = self.in_force(number)?;
            Some((self.entry(current)?, reason, current != number))
        });
        let mut fired: Vec<(Entry, T, bool)> =
            fired.filter(|fired| fired.0.status != memkit_core::Status::Done).collect();
        fired.sort_by(|one, other| {
            (one.0.kind != Kind::Waiting, &one.0.id.path, one.0.id.line(), one.2).cmp(&(
                other.0.kind != Kind::Waiting,
                &other.0.id.path,
                other.0.id.line(),
                other.2,
            ))
        });
        fired
            .into_iter()
            .map(|(entry, reason, replaces)| Fired { entry, reason, replaces })
            .collect()
    }

    /// The notes whose text names `file` in just this way, unless more than `most` do.
    pub fn naming(&self, file: &str, most: usize) -> Option<Vec<Entry>> {
        let mut numbers: Vec<u32> =
            self.index.hits(&files::file_term(file)).into_iter().map(|hit| hit.0).collect();
        numbers.dedup();
        (numbers.len() <= most)
            .then(|| numbers.into_iter().filter_map(|number| self.entry(number)).collect())
    }

    /// Whether `term` stands in so many entries that it says little.
    pub fn is_common(&self, term: &str) -> bool {
        self.index.hits(term).chunk_by(|one, other| one.0 == other.0).count()
            > 4.max(self.index.size() / 5)
    }

    /// The notes that an index line must no longer bring up.
    pub fn superseded_sources(&self) -> Vec<String> {
        let superseded = self
            .index
            .numbers()
            .filter(|&number| self.index.docs[number as usize].flags & flag::SUPERSEDED != 0);
        superseded
            .filter_map(|number| self.index.entry(number))
            .map(|entry| entry.id.path)
            .collect()
    }

    /// Whether `source`, which an index line names, has moved to the archive. A union merge can
    /// bring such a line back.
    pub fn is_archived(&self, source: &str) -> bool {
        let name = source.rsplit('/').next().unwrap_or(source);
        !self.project.root.join(source).exists() && self.project.archive().join(name).exists()
    }

    /// The entry itself, or the last of its successors. `None` if it is superseded and has none.
    pub(crate) fn in_force(&self, mut number: u32) -> Option<u32> {
        for _ in 0..MOST_SUCCESSORS {
            if self.scope == Scope::Archive
                || self.index.docs[number as usize].flags & flag::SUPERSEDED == 0
            {
                return Some(number);
            }
            number = self.index.linked(number)?;
        }
        None
    }

    pub(crate) fn entry(&self, number: u32) -> Option<Entry> {
        let mut lines: Vec<u32> = self
            .index
            .pointers()
            .filter(|pointer| pointer.1 == number)
            .map(|pointer| pointer.0)
            .collect();
        lines.sort_by_key(|&line| {
            (self.index.docs[line as usize].order, self.index.docs[line as usize].name)
        });
        self.entry_with(number, lines.into_iter())
    }

    /// An entry, with what its index lines say added to its summary.
    fn entry_with(&self, number: u32, lines: impl Iterator<Item = u32>) -> Option<Entry> {
        let mut entry = self.index.entry(number)?;
        for hint in lines
            .filter_map(|line| self.index.entry(line))
            .map(|line| line.summary.replace('\\', ""))
        {
            if !text::spaced_words(&entry.summary).contains(text::spaced_words(&hint).trim()) {
                entry.summary = if entry.summary.is_empty() {
                    hint
                } else {
                    format!("{} — {hint}", entry.summary)
                };
            }
        }
        let is_line = self.index.docs[number as usize].flags & flag::POINTER != 0;
        let target = || {
            memkit_pack::parse(memkit_pack::Format::Index, &entry.id.path, &entry.body)
                .items
                .pop()?
                .points_to
        };
        (!is_line || !target().is_some_and(|target| self.is_archived(&target))).then_some(entry)
    }
}
