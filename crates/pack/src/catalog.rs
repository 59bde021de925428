//! The entries that a command may change, read from their files. As a rule they are the pack's own.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use memkit_core::{Entry, Kind, Link, Selector, Sought, SourceId, Status, disk};

use crate::format::{self, Format, Item, index};
use crate::pack::Pack;
use crate::scan::{File, Scan};
use crate::source::Source;

pub struct Catalog {
    /// By source, path and line, with their secrets masked.
    pub entries: Vec<Entry>,
    /// How many of them are the pack's.
    own: usize,
    /// By the path that ids have.
    pub files: BTreeMap<String, CatalogFile>,
    /// The notes folder, as ids start with it.
    notes: String,
}

#[derive(Clone, Debug)]
pub struct CatalogFile {
    pub path: PathBuf,
    pub format: Format,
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
    /// Those on the waiting list, open or done.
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
        sources.extend_from_slice(others);
        let mut files = BTreeMap::new();
        let mut items = Vec::new();
        let mut add = |source, path: PathBuf, format: Format, text: &dyn Fn() -> String| {
            let shown = pack.site().shown(&path);
            if wanted.may_be_in(format) {
                for mut item in format::parse_masked(format, &shown, &text()).items {
                    item.entry.id.source = source;
                    items.push(item);
                }
            }
            files.insert(shown, CatalogFile { path, format });
        };

        let drafted: HashSet<&Path> = drafts.iter().map(|draft| draft.path).collect();
        for file in Scan::of(&sources).files {
            if !drafted.contains(&*file.path()) {
                add(file.source(), file.path(), file.format, &|| readable_text(&file));
            }
        }
        for Drafted { path, text } in drafts {
            let format = sources[0].files.iter().find_map(|set| set.format_of(path));
            if let (Some(format), Some(text)) = (format, text) {
                add(SourceId::Project, path.to_path_buf(), format, &|| (*text).to_owned());
            }
        }

        let mut entries = join_index_lines(pack, items);
        entries.retain(|entry| wanted.accepts(entry));
        let notes = pack.notes.as_ref().map(|notes| pack.site().shown(notes)).unwrap_or_default();
        let entries = in_order_once(entries);
        let own = entries.partition_point(|entry| entry.id.source == SourceId::Project);
        Self { entries, own, files, notes }
    }

    /// The one entry that `selector` names. A path may also start from the notes folder.
    pub fn select(&self, selector: &Selector, sought: Sought) -> Result<&Entry> {
        self.select_among(&self.entries, selector, sought)
    }

    /// Like [`Self::select`], among the pack's own entries.
    pub fn select_own(&self, selector: &Selector, sought: Sought) -> Result<&Entry> {
        self.select_among(&self.entries[..self.own], selector, sought)
    }

    fn select_among<'a>(
        &self,
        entries: &'a [Entry],
        selector: &Selector,
        sought: Sought,
    ) -> Result<&'a Entry> {
        let from_notes = format!("{}/{selector}", self.notes);
        if self.files.contains_key(&from_notes) {
            return Selector::new(&from_notes).select(entries, sought);
        }
        selector.select(entries, sought)
    }

    /// Whether `entry` is an index line whose note is missing.
    pub fn is_dead_link(&self, entry: &Entry) -> bool {
        self.file_of(entry).format == Format::Index && format::note_named_by(entry).is_some()
    }

    pub fn file_of(&self, entry: &Entry) -> &CatalogFile {
        &self.files[&entry.id.path]
    }

    /// The entry that took the place of a superseded one. It may be superseded in its turn.
    pub fn successor(&self, entry: &Entry) -> Option<&Entry> {
        let key = Link::to_successor(entry)?.key();
        // Items may share a title, so one that is superseded is never taken for the successor.
        let may_follow =
            |other: &&Entry| other.id.is_whole_file() || other.status != Status::Superseded;
        self.entries.iter().filter(may_follow).find(|other| Link::to(other).key() == key)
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
    for Item { entry, points_to, .. } in items {
        match points_to {
            Some(note) => lines.push((entry, note)),
            None => entries.push(entry),
        }
    }

    let notes: HashMap<String, usize> =
        entries.iter().enumerate().map(|(at, entry)| (Link::to(entry).key(), at)).collect();
    for (line, note) in lines {
        if let Some(&at) = notes.get(&Link::File(note.clone()).key()) {
            index::add_hint(&mut entries[at], &line.summary);
        } else if !pack.has_archived(&note) {
            entries.push(line);
        }
    }
    entries
}

/// By source, path and line. Of a line that a merge has left twice, the first is kept.
fn in_order_once(mut entries: Vec<Entry>) -> Vec<Entry> {
    entries.sort_by(|Entry { id: one, .. }, Entry { id: other, .. }| {
        (one.source, &one.path, one.line()).cmp(&(other.source, &other.path, other.line()))
    });
    let mut seen = HashSet::new();
    let mut kept = Vec::new();
    for entry in entries {
        if seen.insert((entry.id.path.clone(), entry.fingerprint(), entry.date.clone())) {
            kept.push(entry);
        }
    }
    kept
}
