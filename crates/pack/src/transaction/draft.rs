//! The [`Transaction`]: files as they will be, held in memory until all of the change is known.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use chrono::NaiveDateTime;
use memkit_core::paths::{self, Fence, OutOfBounds};
use memkit_core::{disk, secrets, text};

use super::disk::content::Content;
use super::disk::staging::Rewrite;
use super::disk::{encoding, system};
use super::names::Names;
use super::plan::Plan;
use crate::catalog::{Catalog, Drafted, Wanted};
use crate::pack::Pack;
use crate::source::Source;

const DESCRIPTION_UNITS: usize = 70;

pub struct Transaction<'a> {
    pub(crate) pack: &'a Pack,
    /// The time that dated entries get.
    pub(crate) now: NaiveDateTime,
    fence: Fence,
    pub(crate) archive: PathBuf,
    is_erasure: bool,
    is_publishing: bool,
    is_background: bool,
    description: String,
    /// Every file that was read or changed.
    pub(crate) files: Vec<Draft>,
    /// Indexes into `files`, by real path.
    opened: HashMap<PathBuf, usize>,
    /// The number of writes and removals so far, which orders the files.
    change_count: usize,
    pub(crate) names: Names,
    /// What an undo puts back, and the number of the operation that it undoes.
    pub(super) restored: Vec<Rewrite>,
    pub(super) undoes: Option<u64>,
    folders_to_prune: Vec<PathBuf>,
}

/// A file that a transaction has read or changed.
pub struct Draft {
    /// The path from the pack's root.
    pub name: String,
    /// The path as the caller gave it.
    pub path: PathBuf,
    /// The canonical path.
    pub real: PathBuf,
    original: Content,
    /// The text as it was read, and as it is drafted. `None` means that the file doesn't exist.
    pub before: Option<String>,
    pub after: Option<String>,
    order: WriteOrder,
    /// The files whose text has moved into this one, as indexes.
    origins: Vec<usize>,
}

/// When a file is written. Without a journal, a crash may then leave what was moved in both places,
/// but never in neither.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum WriteOrder {
    First,
    /// In the order of the first change to each.
    Then(usize),
    Unchanged,
}

impl<'a> Transaction<'a> {
    pub(super) fn new(pack: &'a Pack, now: NaiveDateTime) -> Self {
        Self {
            pack,
            now,
            fence: pack.site().fence.clone(),
            archive: pack.archive(),
            is_erasure: false,
            is_publishing: false,
            is_background: false,
            description: String::new(),
            files: Vec::new(),
            opened: HashMap::new(),
            change_count: 0,
            names: Names::default(),
            restored: Vec::new(),
            undoes: None,
            folders_to_prune: Vec::new(),
        }
    }

    /// Says what `undo` is to call the change: the command, and what it was about, if anything.
    /// An operation that is made of others calls this last.
    pub fn describe(&mut self, command: &str, subject: &str) {
        let subject = text::headline(&secrets::mask(subject), DESCRIPTION_UNITS);
        self.description =
            if subject.is_empty() { command.to_owned() } else { format!("{command}: {subject}") };
    }

    /// Keeps the removed text out of the journal too, so the change can't be undone.
    pub fn erase(&mut self) {
        self.is_erasure = true;
    }

    /// Says that the user isn't there to see this change. Only its number then undoes it, and it
    /// takes none of the journal's room for the user's own changes.
    pub fn mark_background(&mut self) {
        self.is_background = true;
    }

    /// Says that the user has asked to share the personal text that this transaction moves.
    pub fn publish(&mut self) {
        self.is_publishing = true;
    }

    pub fn is_publishing(&self) -> bool {
        self.is_publishing
    }

    pub fn is_erasure(&self) -> bool {
        self.is_erasure
    }

    pub fn is_undo(&self) -> bool {
        self.undoes.is_some()
    }

    /// Allows paths outside the repository, for a file that the user has named.
    pub fn lift_fence(&mut self) {
        self.fence = Fence::Open;
    }

    /// Also allows paths in `folders`, which must be canonical.
    pub fn reach_also(&mut self, folders: Vec<PathBuf>) {
        if let Fence::Around(inside) = &mut self.fence {
            // The first folder that contains a file decides, and these may be inside `.git`.
            inside.splice(..0, folders);
        }
    }

    /// What is archived from now on goes to `folder`, the archive of a source other than the pack.
    pub fn use_archive(&mut self, folder: PathBuf) {
        self.archive = folder;
    }

    /// The pack's entries, private ones too, with this transaction's changes so far.
    pub fn entries(&self, wanted: Wanted) -> Catalog {
        self.entries_also(&[], wanted)
    }

    /// Like [`Self::entries`], with the entries of the `others` too.
    pub fn entries_also(&self, others: &[Source], wanted: Wanted) -> Catalog {
        let files = self.files.iter();
        let drafts: Vec<Drafted> =
            files.map(|file| Drafted { path: &file.path, text: file.after.as_deref() }).collect();
        Catalog::read_with(self.pack, others, wanted, &drafts)
    }

    /// The file's text as drafted so far, or `None` if it isn't there.
    pub fn read(&mut self, path: &Path) -> Result<Option<String>> {
        let index = self.open(path)?;
        Ok(self.files[index].after.clone())
    }

    /// Like [`Self::read`], for a file that is as good as empty if it isn't there.
    pub fn text(&mut self, path: &Path) -> Result<String> {
        Ok(self.read(path)?.unwrap_or_default())
    }

    pub fn write(&mut self, path: &Path, content: String) -> Result<()> {
        let file = self.change(path)?;
        let is_new = file.after.replace(content).is_none();
        if is_new && let (Some(folder), Some(name)) = (path.parent(), path.file_name()) {
            self.names.take(folder, name.to_string_lossy().into_owned());
        }
        Ok(())
    }

    pub fn remove(&mut self, path: &Path) -> Result<()> {
        let file = self.change(path)?;
        file.after = None;
        // The link goes, and what it points at stays.
        if path.is_symlink()
            && let (Some(folder), Some(name)) =
                (path.parent().and_then(paths::real), path.file_name())
        {
            file.real = folder.join(name);
            file.original = Content::read(&file.real)?;
        }
        Ok(())
    }

    /// Every file that was read or changed so far.
    pub fn drafts(&self) -> impl Iterator<Item = &Draft> {
        self.files.iter()
    }

    /// The files whose text has moved into `draft`.
    pub fn origins_of<'b>(&'b self, draft: &'b Draft) -> impl Iterator<Item = &'b Draft> {
        draft.origins.iter().map(|&index| &self.files[index])
    }

    /// The files changed so far.
    pub fn changed(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().filter(|file| file.is_changed()).map(|file| file.path.as_path())
    }

    /// Removes a folder once the files are written, if it is empty then.
    pub fn remove_if_empty(&mut self, folder: PathBuf) {
        self.folders_to_prune.push(folder);
    }

    /// `STEM.md` in `folder`, or `STEM-2.md` and so on where that is taken.
    pub fn free_name(&mut self, folder: &Path, stem: &str) -> PathBuf {
        let plain = self.names.take(folder, format!("{stem}.md"));
        plain.unwrap_or_else(|| self.names.numbered(folder, stem))
    }

    /// Records that text has moved `from` one file `to` another. The target is written first, gets
    /// no wider permissions, and if new takes the same encoding and line ends.
    pub fn record_move(&mut self, from: &Path, to: &Path) -> Result<()> {
        let (from, to) = (self.open(from)?, self.open(to)?);
        let file = &mut self.files[to];
        file.order = WriteOrder::First;
        if !file.origins.contains(&from) {
            file.origins.push(from);
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Result<Plan> {
        let (mut changed, same): (Vec<&Draft>, Vec<&Draft>) =
            self.files.iter().partition(|file| file.is_changed());
        changed.sort_by_key(|file| file.order);
        let mut rewrites: Vec<Rewrite> = changed.iter().map(|file| self.rewrite(file)).collect();
        let consulted =
            same.iter().map(|file| (file.real.clone(), file.original.clone())).collect();

        rewrites.extend(self.restored);
        for Rewrite { name, path, .. } in &rewrites {
            ensure!(
                !path.symlink_metadata().is_ok_and(|file| file.permissions().readonly()),
                "{name} is read-only, so nothing was written; make it writable first"
            );
        }
        Ok(Plan {
            time: self.now,
            description: self.description,
            undoes: self.undoes,
            is_erasure: self.is_erasure,
            is_background: self.is_background,
            rewrites,
            consulted,
            folders_to_prune: self.folders_to_prune,
        })
    }

    fn rewrite(&self, file: &Draft) -> Rewrite {
        let origins = || self.origins_of(file);
        let model = if file.original.exists() { file } else { origins().next().unwrap_or(file) };
        let (after, mode) = match &file.after {
            Some(text) => (
                Content::file(encoding::encode_like(&model.original.bytes, text)),
                origins().filter_map(Draft::mode).reduce(|one, other| one & other),
            ),
            None => (Content::default(), file.mode()),
        };
        let (name, path) = (file.name.clone(), file.real.clone());
        Rewrite { name, path, before: file.original.clone(), after, mode }
    }

    /// Opens the file at `path` for a change, and gives it a place in the write order.
    fn change(&mut self, path: &Path) -> Result<&mut Draft> {
        let index = self.open(path)?;
        self.change_count += 1;
        let file = &mut self.files[index];
        file.order = file.order.min(WriteOrder::Then(self.change_count));
        Ok(file)
    }

    /// The index of the file in `files`. It is read if this is the first time.
    fn open(&mut self, path: &Path) -> Result<usize> {
        let name = paths::shown(&self.pack.site().root, path);
        let real = self
            .fence
            .resolve(path)
            .map_err(|cause| anyhow!("{name} is not written: {cause}; {}", OutOfBounds::REMEDY))?;
        if let Some(&index) = self.opened.get(&real) {
            return Ok(index);
        }

        let original = Content::read(&real).map_err(|error| disk::read_problem(&name, &error))?;
        let before = if original.exists() {
            Some(disk::decode_whole(&original.bytes, &name)?)
        } else {
            None
        };
        self.opened.insert(real.clone(), self.files.len());
        self.files.push(Draft {
            name,
            path: path.to_owned(),
            real,
            original,
            after: before.clone(),
            before,
            order: WriteOrder::Unchanged,
            origins: Vec::new(),
        });
        Ok(self.files.len() - 1)
    }
}

impl Draft {
    pub fn is_changed(&self) -> bool {
        self.before != self.after
    }

    fn mode(&self) -> Option<u32> {
        system::mode_of(&self.real.metadata().ok()?)
    }
}
