//! Adds an entry to a [`Slot`], in whatever form that slot keeps its entries.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use chrono::NaiveDateTime;
use memkit_core::{Entry, Extent, Hint, Kind, Link, Problem, SourceId, fail, hash, paths, text};

use crate::archive::Archive;
use crate::format::seed::{Section, SeedFile};
use crate::format::{self, Format, Weight, diary, index, list, note};
use crate::layout::Slot;
use crate::pack::{self, ITEMS, Pack};
use crate::syntax::imports;
use crate::syntax::lines::{self, Class};
use crate::transaction::Transaction;

/// File names that mean something to us or to Windows. So do `com1` and `lpt1`.
const RESERVED: [&str; 11] = [
    "memory", "index", "diary", "waiting", "wake-up", "readme", "archive", "con", "prn", "aux",
    "nul",
];

/// How much of an item's text goes into the name of its file.
const ITEM_NAME_UNITS: usize = 50;

#[derive(Clone, Debug, Default)]
pub struct NewEntry {
    /// The id is ignored.
    pub entry: Entry,
    pub weight: Weight,
    /// In a seed file, the heading to put it under instead of its slot's.
    pub heading: Option<String>,
    /// For a note's file, what to name it after instead of its title.
    pub name: Option<String>,
    /// For a note's file, more lines of front matter.
    pub other_keys: String,
    /// For a moved entry, its original text: a note's whole file, or an open item's lines.
    pub written: Option<String>,
    /// For a diary entry that is moved, when it was written.
    pub time: Option<NaiveDateTime>,
}

/// What the caller knows about new files.
#[derive(Clone, Debug, Default)]
pub struct Conventions {
    /// What the slot's file starts with if it has to be created. For notes, that is their index.
    pub blank: String,
    /// More names that no note may have, in lower case and without `.md`.
    pub reserved: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Appended {
    /// The file that the entry went into, as ids have it.
    pub path: String,
    pub link: Link,
    /// The entry as it reads back, with whatever its own words say about when it comes up.
    pub entry: Entry,
    pub problems: Vec<Problem>,
    /// How many lines of that file stay where they were, and how many are new after those.
    lines_above: usize,
    lines_added: usize,
}

pub fn append(
    transaction: &mut Transaction,
    slot: &Slot,
    new: &NewEntry,
    conventions: &Conventions,
) -> Result<Appended> {
    let (path, section) = match slot {
        Slot::NoteFiles(folder) => return append_note(transaction, folder, new, conventions),
        Slot::ItemFiles(folder) => return append_item_file(transaction, folder, new),
        Slot::File(path) => (path, None),
        Slot::Section(path, section) => (path, Some(*section)),
    };
    let old = transaction.read(path)?.unwrap_or_else(|| conventions.blank.clone());

    let (format, text, after) = if new.entry.kind == Kind::Diary {
        let level = if section.is_some() { 3 } else { 2 };
        let time = new.time.unwrap_or(transaction.now);
        let mut text = diary::render(time, &new.entry.title, &new.entry.body, level);
        if section.is_some() {
            text = imports::escaped(&text);
        }
        let after = with_diary_entry(&old, section, &text);
        (Format::Diary, text, after)
    } else {
        let repeat = repeat_number(transaction.pack, &new.entry, &old, section);
        let render = || list::render(&Entry { repeat, ..new.entry.clone() }, new.weight);
        let text = new.written.clone().unwrap_or_else(render);
        let after = with_item(&old, section, new, &text);
        ensure!(
            !is_fenced(&after, &text) || is_fenced(&old, &text),
            "{} has a code fence that is never closed, and that would hide the new entry; \
            close it first",
            transaction.pack.site().shown(path)
        );
        (Format::List(new.entry.kind), text, after)
    };

    let mut appended = Appended::read_back(format, transaction.pack.site().shown(path), &text, new);
    appended.lines_above = old.lines().zip(after.lines()).take_while(|(a, b)| a == b).count();
    appended.lines_added = after.lines().count().saturating_sub(old.lines().count());
    transaction.write(path, after)?;
    Ok(appended)
}

/// The [`Entry::repeat`] for a new item. Without one, an item that equals a finished one would be
/// read as a copy left by a merge.
fn repeat_number(pack: &Pack, new: &Entry, list: &str, section: Option<Section>) -> u32 {
    let format = if section.is_some() { Format::Seed } else { Format::List(new.kind) };
    let mut earlier = format::parse(format, "", list).items;
    earlier.retain(|item| item.entry.is_obsolete());
    let archive = pack.archive().join(Archive::of(new.kind).file_name());
    let archived = pack.site().text_or_empty(&archive);
    earlier.extend(format::parse(Format::Finished(new.kind), "", &archived).items);

    earlier.retain(|old| old.entry.date == new.date && old.entry.body == new.body);
    earlier.iter().map(|old| old.entry.repeat.saturating_add(1)).max().unwrap_or(0)
}

/// A free name in `folder` for a note with this title. `reserved` is as in [`Conventions`].
pub(super) fn new_note_path(
    transaction: &mut Transaction,
    title: &str,
    folder: &Path,
    reserved: &[String],
) -> PathBuf {
    let slug = note::slug(title);
    if transaction.pack.avoids_conflicts_in(folder) {
        // Another branch, or another clone, may be adding one with the same title.
        let salt = (&transaction.pack.site().root, &transaction.pack.mode, transaction.now, title);
        transaction.free_name(folder, &with_digest(&slug, &format!("{salt:?}")))
    } else if is_reserved(&slug) || reserved.contains(&slug) {
        transaction.names.numbered(folder, &slug)
    } else {
        transaction.free_name(folder, &slug)
    }
}

/// Writes a note and its index line.
fn append_note(
    transaction: &mut Transaction,
    folder: &Path,
    new: &NewEntry,
    conventions: &Conventions,
) -> Result<Appended> {
    let entry = &new.entry;
    if transaction.pack.owner_of(folder).notes_folder().is_none() {
        fail!(
            "memory/ holds other files and no MEMORY.md; choose a folder for notes with {}",
            Hint::run("init --memory DIR")
        );
    }
    let name = new.name.as_ref().unwrap_or(&entry.title);
    let path = new_note_path(transaction, name, folder, &conventions.reserved);
    let text = new.written.clone().unwrap_or_else(|| note::render(entry, &new.other_keys));
    transaction.write(&path, text.clone())?;

    if !transaction.pack.avoids_conflicts_in(folder) {
        let index = pack::index_in(folder);
        let mut lines = transaction.read(&index)?.unwrap_or_else(|| conventions.blank.clone());
        let source =
            if transaction.pack.is_private(&path) { SourceId::Private } else { SourceId::Project };
        if index::lists(entry, source) {
            let line = index::line(&entry.title, &paths::shown(folder, &path), &index::hint(entry));
            lines = index::add(&lines, &line);
        }
        transaction.write(&index, lines)?;
    }
    Ok(Appended::read_back(Format::Note, transaction.pack.site().shown(&path), &text, new))
}

fn append_item_file(
    transaction: &mut Transaction,
    folder: &Path,
    new: &NewEntry,
) -> Result<Appended> {
    let title = text::truncate(&new.entry.body, ITEM_NAME_UNITS);
    let path = new_note_path(transaction, &title, folder, &[]);
    let text = new.written.clone().unwrap_or_else(|| list::render(&new.entry, new.weight));
    transaction.write(&path, text.clone())?;
    let format = Format::List(Kind::Waiting);
    Ok(Appended::read_back(format, transaction.pack.site().shown(&path), &text, new))
}

/// Writes `text`, the lines of `item`, to a new file in `folder`. Every clone picks the same name.
pub fn add_item_file(
    transaction: &mut Transaction,
    folder: &Path,
    item: &Entry,
    text: String,
) -> Result<PathBuf> {
    let path = transaction.free_name(folder, &item_stem(item, &text));
    transaction.write(&path, text)?;
    Ok(path)
}

/// Whether [`add_item_file`] has already made a file for `item`, even if since edited or archived.
pub fn had_item_file(pack: &Pack, folder: &Path, item: &Entry, text: &str) -> bool {
    let name = format!("{}.md", item_stem(item, text));
    folder.join(&name).exists() || pack.archive().join(ITEMS).join(name).exists()
}

fn item_stem(item: &Entry, text: &str) -> String {
    with_digest(&note::slug(&text::truncate(&item.body, ITEM_NAME_UNITS)), text)
}

/// `slug` with a digest of `salt`. Its digits count as no word of the entry's.
fn with_digest(slug: &str, salt: &str) -> String {
    format!("{slug}.{:06x}", hash(salt) >> 40)
}

impl Appended {
    fn read_back(format: Format, path: String, text: &str, new: &NewEntry) -> Self {
        let mut parsed = format::parse(format, &path, text);
        let entry = parsed.items.pop().map_or_else(|| new.entry.clone(), |item| item.entry);
        let link = Link::to(&entry);
        Self { path, link, entry, problems: parsed.problems, lines_above: 0, lines_added: 0 }
    }

    /// `earlier`, an entry from before this one was added, at the lines where it is now.
    pub fn moved(&self, mut earlier: Entry) -> Entry {
        if let Extent::Lines { first, last } = &mut earlier.id.extent
            && earlier.id.path == self.path
            && *first > self.lines_above
        {
            *first += self.lines_added;
            *last += self.lines_added;
        }
        earlier
    }
}

fn with_diary_entry(old: &str, section: Option<Section>, entry: &str) -> String {
    let Some(section) = section else { return diary::add(old, entry) };
    let file = SeedFile::new(old);
    file.with_body(section, &diary::add(file.body(section), entry))
}

fn with_item(old: &str, section: Option<Section>, new: &NewEntry, item: &str) -> String {
    let Some(section) = section else { return list::add(old, &lines::scan(old), item) };
    let file = SeedFile::new(old);
    match (section, new.weight, &new.heading) {
        (Section::Decisions, Weight::Major, _) => file.with_item(section, Some("major"), item),
        (Section::Decisions, Weight::Minor, _) => file.with_item(section, Some("minor"), item),
        (Section::Flags, ..) => file.with_item(section, Some("open"), item),
        (.., Some(heading)) => file.with_item_under(heading, item),
        (.., None) => file.with_item(section, None, item),
    }
}

/// Whether the first line of `item` stands in a code block of `text`.
fn is_fenced(text: &str, item: &str) -> bool {
    let first = item.lines().next().unwrap_or("").trim_start_matches("- ");
    lines::scan(text).iter().any(|line| line.class == Class::Fenced && line.text.ends_with(first))
}

fn is_reserved(slug: &str) -> bool {
    let port = slug.strip_prefix("com").or(slug.strip_prefix("lpt"));
    RESERVED.contains(&slug) || port.is_some_and(|port| matches!(port.as_bytes(), [b'0'..=b'9']))
}
