//! The folder of branch copies, and the record beside each of where its entry lives.
//!
//! The copy of `memory/a.md` is `branches/memory/a.md`, and that of an item in `WAITING.md` is
//! `branches/WAITING.md/DIGEST.md`. A copy that can't be written is only missed on other branches,
//! so no failure here is an error.

use std::fmt;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use memkit_core::{Entry, Kind, SourceId, disk, hash, limits, paths, private_folder};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::contents::Holding;
use super::reflog::Bookmark;
use crate::commit_id::CommitId;
use crate::format::Format;
use crate::own_folder::BRANCH_COPIES;
use crate::pack::Pack;

const RECORD_ENDING: &str = ".json";

pub(crate) struct BranchCopy {
    pub path: PathBuf,
    /// The entry's own file, from the project's root.
    pub origin: String,
    /// The item's digest, if it shares that file.
    pub item: Option<u64>,
}

/// What is known of a copy's entry. A copy with no record is a stray note.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Record {
    /// The kind of list that the copy is read as. `None` for a note.
    pub list: Option<Kind>,
    /// The branch that has the entry, or was the last to.
    pub branch: Option<String>,
    pub whereabouts: Whereabouts,
    /// The other branches that have had the entry, and on which it was deleted or reworded by hand.
    pub dropped_on: Vec<String>,
    /// The notes that were replaced when the entry was saved.
    pub replaces: Vec<Replaced>,
    /// The commit that was checked out when the entry was saved.
    pub saved_at: Option<CommitId>,
    /// A digest of the branches and the files when git was last asked.
    pub looked_at: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Whereabouts {
    /// In a working tree, at this moment.
    Uncommitted(Bookmark),
    Committed,
    /// Deleted from a working tree whose branch still has it. The copy is empty meanwhile.
    BeingDeleted,
    /// Nowhere but in the copy, as when its branch was deleted unmerged.
    #[default]
    Stray,
}

/// A note that another branch has replaced, and that this one may still have in force.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replaced {
    /// A digest of its file's path, which may have words that are purged later.
    file: u64,
    /// Its digest, if it shares that file.
    item: Option<u64>,
}

impl Replaced {
    pub(crate) fn new(file: &str, item: Option<u64>) -> Self {
        Self { file: hash(file), item }
    }

    /// The notes that the entry of the copy at `path` has replaced.
    pub fn by_copy(path: &Path) -> Vec<Self> {
        read_record(path).replaces
    }

    pub fn is(&self, entry: &Entry) -> bool {
        self.file == hash(&entry.id.path) && self.item.is_none_or(|it| it == entry.lasting_digest())
    }
}

/// Where the entry of a copy lives, as the user is told.
#[derive(Clone, Debug, PartialEq)]
pub struct Home {
    /// `None` if no branch was checked out.
    pub branch: Option<String>,
    /// The working tree that has it, if it isn't committed.
    pub tree: Option<PathBuf>,
    /// Whether it lives nowhere any more, so that the copy is all there is.
    pub is_gone: bool,
}

impl Home {
    /// `None` unless `entry` is a branch copy.
    pub fn of(entry: &Entry) -> Option<Self> {
        (entry.id.source == SourceId::Branch).then(|| Self::of_file(Path::new(&entry.id.path)))
    }

    pub fn of_file(copy: &Path) -> Self {
        let Record { branch, whereabouts, .. } = read_record(copy);
        let is_gone = whereabouts == Whereabouts::Stray;
        let tree = match whereabouts {
            Whereabouts::Uncommitted(bookmark) => Some(bookmark.top),
            Whereabouts::Committed | Whereabouts::BeingDeleted | Whereabouts::Stray => None,
        };
        Self { branch, tree, is_gone }
    }

    /// A few words for a list: `branch fix`.
    pub fn label(&self) -> String {
        match (&self.branch, self.is_gone) {
            (Some(branch), false) => format!("branch {branch}"),
            (Some(branch), true) => format!("branch {branch}, never merged"),
            (None, false) => "another worktree".into(),
            (None, true) => "in no branch".into(),
        }
    }
}

impl fmt::Display for Home {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.branch, &self.tree) {
            (Some(branch), Some(tree)) => {
                write!(f, "on the branch {branch} (saved in {})", paths::slashed(tree))
            }
            (Some(branch), None) => write!(f, "on the branch {branch}"),
            (None, Some(tree)) => write!(f, "in {}", paths::slashed(tree)),
            (None, None) => f.write_str("on another branch"),
        }
    }
}

impl BranchCopy {
    /// A new copy, at the first path that `is_free`: `a.md`, then `a~2.md` and so on.
    pub(crate) fn new(
        folder: &Path,
        origin: &str,
        item: Option<u64>,
        is_free: impl Fn(&Path) -> bool,
    ) -> Self {
        let mut first = folder.join(origin);
        first.extend(item.map(|digest| format!("{digest:016x}.md")));
        let stem = first.file_stem().unwrap_or_default().to_string_lossy();
        let mut others = (2..).map(|number| first.with_file_name(format!("{stem}~{number}.md")));
        let path = if is_free(&first) { None } else { others.find(|path| is_free(path)) };
        Self { path: path.unwrap_or_else(|| first.clone()), origin: origin.to_owned(), item }
    }

    /// The copy at `path`, which is inside `folder`.
    fn at(folder: &Path, path: PathBuf) -> Self {
        let mut name = paths::shown(folder, &path);
        if let Some((first, number)) = name.trim_end_matches(".md").rsplit_once('~')
            && number.parse::<u32>().is_ok()
        {
            name = format!("{first}.md");
        }
        let list = name.rsplit_once('/').map(|(list, _)| list).filter(|it| is_markdown(it));
        match list.zip(u64::from_str_radix(paths::stem(&name), 16).ok()) {
            Some((list, digest)) => Self { path, origin: list.to_owned(), item: Some(digest) },
            None => Self { path, origin: name, item: None },
        }
    }

    pub(crate) fn all_in(folder: &Path) -> Vec<Self> {
        let files = WalkDir::new(folder).into_iter().flatten().filter(|entry| {
            entry.file_type().is_file() && !entry.file_name().as_encoded_bytes().starts_with(b".")
        });
        files.map(|entry| Self::at(folder, entry.into_path())).collect()
    }

    /// How the entry's own file is read, in a working tree with this `pack`.
    pub(crate) fn holding(&self, pack: &Pack, record: &Record) -> Holding {
        if self.item.is_none() {
            return Holding::Whole(record.format());
        }
        let mut files = pack.layout.files.iter();
        let known = files.find(|file| pack.site().shown(&pack.path_of(file)) == self.origin);
        Holding::Items(known.and_then(|file| file.format).unwrap_or(record.format()))
    }

    pub(crate) fn record(&self) -> Record {
        read_record(&self.path)
    }

    /// The record comes first, so that no reader takes a new copy for a stray one.
    pub(crate) fn save(&self, text: &str, record: &Record) {
        self.save_record(record);
        self.save_text(text);
    }

    pub(crate) fn save_text(&self, text: &str) {
        replace(&self.path, text.as_bytes());
    }

    pub(crate) fn save_record(&self, record: &Record) {
        replace(&record_path(&self.path), &serde_json::to_vec(record).unwrap_or_default());
    }

    pub(crate) fn remove(&self) {
        _ = fs::remove_file(&self.path);
        _ = fs::remove_file(record_path(&self.path));
    }
}

impl Record {
    /// How the copy is read.
    pub(crate) fn format(&self) -> Format {
        self.list.map_or(Format::Note, Format::List)
    }
}

/// The file that `entry` has on its own branch, or `None` unless it is a branch copy.
pub fn origin(entry: &Entry) -> Option<String> {
    let path = (entry.id.source == SourceId::Branch).then(|| Path::new(&entry.id.path))?;
    let folder = path.ancestors().find(|folder| folder.ends_with(BRANCH_COPIES))?;
    Some(BranchCopy::at(folder, path.to_owned()).origin)
}

/// After a purge: removes the copies whose text `is_erased`, those that no working tree reads too.
/// The record of a removed copy is kept for an undo, but its name could tell what was erased.
pub fn erase(folder: &Path, is_erased: impl Fn(&str) -> bool) {
    for copy in BranchCopy::all_in(folder) {
        if disk::read(&copy.path, "", limits::LIST_BYTES).is_ok_and(|text| is_erased(&text)) {
            copy.remove();
        }
    }
    for record in WalkDir::new(folder).into_iter().flatten() {
        let name = record.file_name().to_string_lossy();
        let copy = name.strip_prefix('.').and_then(|name| name.strip_suffix(RECORD_ENDING));
        if copy.is_some_and(|copy| !record.path().with_file_name(copy).exists()) {
            _ = fs::remove_file(record.path());
        }
    }
}

fn is_markdown(path: &str) -> bool {
    path.to_lowercase().ends_with(".md")
}

fn record_path(copy: &Path) -> PathBuf {
    let name = copy.file_name().unwrap_or_default().to_string_lossy();
    copy.with_file_name(format!(".{name}{RECORD_ENDING}"))
}

fn read_record(copy: &Path) -> Record {
    let bytes = disk::read_bytes(&record_path(copy), limits::NOTE_BYTES).unwrap_or_default();
    serde_json::from_slice(&bytes).unwrap_or_default()
}

/// Writes a file whole, unless it has these `bytes` already.
fn replace(path: &Path, bytes: &[u8]) -> Option<()> {
    if fs::read(path).is_ok_and(|old| old == bytes) {
        return Some(());
    }
    let folder = path.parent()?;
    private_folder(folder).ok()?;
    let mut file = tempfile::NamedTempFile::new_in(folder).ok()?;
    file.write_all(bytes).ok()?;
    file.persist(path).ok().map(drop)
}
