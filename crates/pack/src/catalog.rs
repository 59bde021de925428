//! The entries that a command may change, read from their files. As a rule they are the pack's own.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;
use memkit_core::{
    Entry, Kind, Link, LinkRank, Problem, Selector, SelectorTarget, SourceId, Status, disk,
};

use crate::format::cues::Cues;
use crate::format::finished::Finished;
use crate::format::{self, Format, Item, index};
use crate::pack::Pack;
use crate::scan::{File, Scan};
use crate::source::Source;

pub struct Catalog {
    /// By source, path and line, with their secrets masked.
    pub entries: Vec<Entry>,
    /// Keyed by the path as ids have it.
    pub files: BTreeMap<String, CatalogFile>,
    /// The lines that the parser had to guess at.
    pub doubts: Vec<Problem>,
    /// The finished items in the archive.
    pub finished: Finished,
    /// Indexes into `entries`: those of each file, and the one that each link leads to.
    by_path: HashMap<String, Range<usize>>,
    by_link: OnceCell<HashMap<(SourceId, String), usize>>,
    /// The notes folder, as ids start with it.
    notes: String,
}

#[derive(Clone, Debug)]
pub struct CatalogFile {
    pub path: PathBuf,
    pub format: Format,
    pub source: SourceId,
}

/// Which entries a catalog holds. Files that can have none of them aren't read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wanted {
    Everything,
    /// Everything but what is superseded.
    Current,
    /// Notes and decisions.
    Facts,
    CurrentFacts,
    /// The items on the waiting list, open or done.
    Items,
}

/// A file as a transaction has drafted it. With no text, it is removed.
pub(crate) struct Drafted<'a> {
    pub path: &'a Path,
    pub text: Option<&'a str>,
}

impl Catalog {
    pub fn read(pack: &Pack, wanted: Wanted) -> Self {
        Self::read_with(pack, &[], wanted, &[])
    }

    /// The pack's entries and those of the `others`.
    pub fn read_also(pack: &Pack, others: &[Source], wanted: Wanted) -> Self {
        Self::read_with(pack, others, wanted, &[])
    }

    /// The entries as they will be once `drafts` are written.
    pub(crate) fn read_with(
        pack: &Pack,
        others: &[Source],
        wanted: Wanted,
        drafts: &[Drafted],
    ) -> Self {
        let mut sources = vec![Source::of_pack(SourceId::Project, pack)];
        sources.extend(pack.private().map(|private| Source::of_pack(SourceId::Private, private)));
        sources.extend_from_slice(others);
        let mut files = BTreeMap::new();
        let mut items = Vec::new();
        let scanned = Scan::of(&sources).files;
        // A draft may be the first version of the file, which no scan finds.
        let cues_file = pack.cues_file();
        let drafted_cues = drafts.iter().find(|draft| draft.path == cues_file);
        let cues = match (drafted_cues, scanned.iter().find(|file| file.format == Format::Cues)) {
            (Some(draft), _) => {
                Cues::parse(&pack.site().shown(&cues_file), draft.text.unwrap_or(""))
            }
            (None, Some(file)) => Cues::parse(&file.shown(), &readable_text(file)),
            (None, None) => Cues::default(),
        };
        let mut add = |source, path: PathBuf, format: Format, text: &dyn Fn() -> String| {
            let shown = pack.site().shown(&path);
            if wanted.may_be_in(format) {
                let mut parsed = format::parse_masked(format, &shown, &text()).items;
                cues.apply(&mut parsed);
                for mut item in parsed {
                    item.entry.id.source = source;
                    items.push(item);
                }
            }
            files.insert(shown, CatalogFile { path, format, source });
        };

        let drafted: HashSet<&Path> = drafts.iter().map(|draft| draft.path).collect();
        for file in scanned {
            if !drafted.contains(&*file.path()) {
                add(file.source(), file.path(), file.format, &|| readable_text(&file));
            }
        }
        for Drafted { path, text } in drafts {
            let place =
                sources.iter().find_map(|source| Some((source.id, source.format_of(path)?)));
            if let (Some((source, format)), Some(text)) = (place, text) {
                add(source, path.to_path_buf(), format, &|| (*text).to_owned());
            }
        }

        let finished = read_finished(pack);
        finished.close_copies(&mut items);
        let doubts = items.iter_mut().filter_map(|item| item.doubt.take()).collect();

        let mut entries = join_index_lines(pack, items);
        entries.retain(|entry| wanted.accepts(entry));
        let notes = pack.notes.as_ref().map(|notes| pack.site().shown(notes)).unwrap_or_default();
        Entry::sort_and_dedup(&mut entries);
        let by_path = ranges_by_path(&entries);
        Self { entries, files, doubts, finished, by_path, by_link: OnceCell::new(), notes }
    }

    /// The entry that `selector` names for a change, which `is_eligible` must accept. A path may be
    /// relative to the notes folder. The pack's entries take precedence over other sources'.
    pub fn select(
        &self,
        selector: &Selector,
        target: SelectorTarget,
        is_eligible: impl Fn(&Entry) -> bool,
    ) -> Result<&Entry> {
        let from_notes = Selector::new(&format!("{}/{selector}", self.notes));
        for selector in [selector, &from_notes] {
            if let Some(range) = self.by_path.get(selector.path()) {
                return selector.select_exactly(&self.entries[range.clone()], target, is_eligible);
            }
        }
        let pack_end = self.entries.partition_point(|entry| entry.id.source.is_pack());
        let in_pack = selector.select_exactly(&self.entries[..pack_end], target, &is_eligible);
        in_pack.or_else(|_| selector.select_exactly(&self.entries, target, is_eligible))
    }

    /// Keeps only the entries that `is_wanted` accepts.
    pub fn retain(&mut self, is_wanted: impl Fn(&Entry) -> bool) {
        self.entries.retain(is_wanted);
        self.by_path = ranges_by_path(&self.entries);
        self.by_link.take();
    }

    /// Whether `entry` is an index line whose note is missing.
    pub fn is_dead_link(&self, entry: &Entry) -> bool {
        self.file_of(entry).format == Format::Index && format::note_linked_by(entry).is_some()
    }

    /// The entries of the file whose id path is `path`.
    pub fn entries_of(&self, path: &str) -> &[Entry] {
        self.by_path.get(path).map_or(&[], |range| &self.entries[range.clone()])
    }

    pub fn file_of(&self, entry: &Entry) -> &CatalogFile {
        &self.files[&entry.id.path]
    }

    /// The entry that took the place of a superseded one. It may be superseded in its turn.
    /// It is of the same source, so that no private word is handed down to a shared entry.
    pub fn successor(&self, entry: &Entry) -> Option<&Entry> {
        let by_link = self.by_link.get_or_init(|| self.links());
        Some(&self.entries[*by_link.get(&(entry.id.source, Link::to_successor(entry)?.key()))?])
    }

    fn links(&self) -> HashMap<(SourceId, String), usize> {
        let mut all: Vec<(usize, &Entry)> = self.entries.iter().enumerate().collect();
        all.sort_by_key(|(_, entry)| LinkRank {
            is_in_force: entry.status != Status::Superseded,
            order: entry.id.line(),
        });
        // Of two with one key, the map keeps the last.
        all.into_iter().map(|(at, entry)| ((entry.id.source, Link::to(entry).key()), at)).collect()
    }
}

impl Wanted {
    fn accepts(self, entry: &Entry) -> bool {
        let is_current = entry.status != Status::Superseded;
        match self {
            Self::Everything => true,
            Self::Current => is_current,
            Self::Facts => entry.is_fact(),
            Self::CurrentFacts => entry.is_fact() && is_current,
            Self::Items => entry.kind == Kind::Waiting,
        }
    }

    fn may_be_in(self, format: Format) -> bool {
        match self {
            Self::Everything | Self::Current => true,
            Self::Facts | Self::CurrentFacts => format != Format::Diary,
            Self::Items => matches!(format, Format::List(Kind::Waiting) | Format::Seed),
        }
    }
}

fn read_finished(pack: &Pack) -> Finished {
    let mut finished = Finished::default();
    for file in Scan::of(&[Source::of_finished(pack)]).files {
        finished.extend(format::parse_masked(file.format, "", &readable_text(&file)).items);
    }
    finished
}

fn ranges_by_path(entries: &[Entry]) -> HashMap<String, Range<usize>> {
    let mut ranges = HashMap::new();
    let mut start = 0;
    for run in entries.chunk_by(|one, other| one.id.path == other.id.path) {
        ranges.insert(run[0].id.path.clone(), start..start + run.len());
        start += run.len();
    }
    ranges
}

/// A file that is binary or can't be read has no entries. The store reports it.
fn readable_text(file: &File) -> String {
    let decoded = file.bytes().and_then(|bytes| disk::decode_text(&bytes, &file.shown()));
    decoded.map(|decoded| decoded.text).unwrap_or_default()
}

/// An index line is a part of the note that it names. One whose note is missing stands for itself,
/// unless that note is in the archive.
fn join_index_lines(pack: &Pack, items: Vec<Item>) -> Vec<Entry> {
    let mut entries = Vec::new();
    let mut lines = Vec::new();
    for Item { entry, linked_note, .. } in items {
        match linked_note {
            Some(note) => lines.push((entry, note)),
            None => entries.push(entry),
        }
    }

    let notes: HashMap<String, usize> =
        entries.iter().enumerate().map(|(at, entry)| (Link::to(entry).key(), at)).collect();
    for (line, note) in lines {
        if let Some(&at) = notes.get(&Link::File(note.clone()).key()) {
            index::join(&mut entries[at], &line);
        } else if !pack.has_archived(&note) {
            entries.push(line);
        }
    }
    entries
}
