//! The [`Transaction`]: files as they will be, held in memory until all of the change is known.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use chrono::NaiveDateTime;
use memkit_core::disk;
use memkit_core::paths::{self, Fence, OutOfBounds};

use super::plan::{Change, Plan, PlannedFile};
use super::staging;
use crate::catalog::{Catalog, Drafted, Wanted};
use crate::pack::Pack;

pub struct Transaction<'a> {
    pub(super) pack: &'a Pack,
    /// The time that dated entries get.
    pub(super) now: NaiveDateTime,
    fence: Fence,
    /// Every file that was read or changed.
    files: Vec<PlannedFile>,
    /// Indexes into `files`, in the order of their first change, which is the order of writing.
    order: Vec<usize>,
    folders_to_prune: Vec<PathBuf>,
}

impl<'a> Transaction<'a> {
    pub(super) fn new(pack: &'a Pack, now: NaiveDateTime) -> Self {
        Self {
            pack,
            now,
            fence: pack.site().fence.clone(),
            files: Vec::new(),
            order: Vec::new(),
            folders_to_prune: Vec::new(),
        }
    }

    /// Lets it reach outside the repository, for a file that the user has named.
    pub fn lift_fence(&mut self) {
        self.fence = Fence::Open;
    }

    /// Lets it reach into these folders too, which are real paths.
    pub fn reach_also(&mut self, folders: Vec<PathBuf>) {
        if let Fence::Around(inside) = &mut self.fence {
            inside.extend(folders);
        }
    }

    /// The pack's entries, with this transaction's changes so far.
    pub fn entries(&self, wanted: Wanted) -> Catalog {
        let drafts: Vec<Drafted> = self
            .files
            .iter()
            .map(|file| Drafted { path: &file.path, text: file.change.after.as_deref() })
            .collect();
        Catalog::read_with(self.pack, &[], wanted, &drafts)
    }

    /// The file's text as drafted so far, or `None` if it isn't there.
    pub fn read(&mut self, path: &Path) -> Result<Option<String>> {
        let index = self.open(path)?;
        Ok(self.files[index].change.after.clone())
    }

    /// Like [`Self::read`], for a file that is as good as empty if it isn't there.
    pub fn text(&mut self, path: &Path) -> Result<String> {
        Ok(self.read(path)?.unwrap_or_default())
    }

    pub fn write(&mut self, path: &Path, content: String) -> Result<()> {
        self.change(path)?.change.after = Some(content);
        Ok(())
    }

    /// Changes a file's text, which is `blank` if there is no such file yet.
    pub fn update(
        &mut self,
        path: &Path,
        blank: &str,
        change: impl FnOnce(&str) -> String,
    ) -> Result<()> {
        let content = self.read(path)?;
        self.write(path, change(content.as_deref().unwrap_or(blank)))
    }

    pub fn remove(&mut self, path: &Path) -> Result<()> {
        let file = self.change(path)?;
        file.change.after = None;
        // The link goes, and what it points at stays.
        if path.is_symlink() {
            file.real = path.to_owned();
        }
        Ok(())
    }

    /// Removes a folder once the files are written, if it is empty then.
    pub fn remove_if_empty(&mut self, folder: PathBuf) {
        self.folders_to_prune.push(folder);
    }

    /// Has `path` written before every other file. What is moved there may then be left in both
    /// places by a crash, but never in neither.
    pub(super) fn write_first(&mut self, path: &Path) -> Result<()> {
        let index = self.open(path)?;
        self.order.retain(|&other| other != index);
        self.order.insert(0, index);
        Ok(())
    }

    /// `STEM.md` in `folder`, or `STEM-2.md` and so on where that is taken.
    pub fn free_name(&self, folder: &Path, stem: &str) -> PathBuf {
        let plain = folder.join(format!("{stem}.md"));
        if self.is_taken(&plain) { self.numbered_name(folder, stem) } else { plain }
    }

    /// The first that is free of `STEM-2.md`, `STEM-3.md` and so on.
    pub(super) fn numbered_name(&self, folder: &Path, stem: &str) -> PathBuf {
        let mut names = (2u64..).map(|number| folder.join(format!("{stem}-{number}.md")));
        names.find(|path| !self.is_taken(path)).expect("the numbers never run out")
    }

    /// Whether the file is there or drafted. Some file systems ignore letter case, so we do too.
    fn is_taken(&self, path: &Path) -> bool {
        let Some(folder) = path.parent() else { return false };
        let listed = disk::entries(folder).map(|entry| entry.path());

        let real_folder = paths::real(folder);
        let drafted = self
            .files
            .iter()
            .filter(|file| file.change.after.is_some())
            .filter(|file| file.real.parent() == real_folder.as_deref())
            .map(|file| file.real.clone());

        let wanted = lower_name(path);
        listed.chain(drafted).any(|other| lower_name(&other) == wanted)
    }

    pub(super) fn finish(self) -> Plan {
        Plan::new(&self.pack.site().root, self.files, self.order, self.folders_to_prune)
    }

    /// The file at `path`, which gets its place in the order of writing.
    fn change(&mut self, path: &Path) -> Result<&mut PlannedFile> {
        let index = self.open(path)?;
        if !self.order.contains(&index) {
            self.order.push(index);
        }
        Ok(&mut self.files[index])
    }

    /// The index of the file in `files`. It is read if this is the first time.
    fn open(&mut self, path: &Path) -> Result<usize> {
        let name = paths::shown(&self.pack.site().root, path);
        let real = self
            .fence
            .resolve(path)
            .map_err(|cause| anyhow!("{name} is not written: {cause}; {}", OutOfBounds::REMEDY))?;
        if let Some(index) = self.files.iter().position(|file| file.real == real) {
            return Ok(index);
        }

        let original =
            staging::on_disk(&real).map_err(|error| disk::read_problem(&name, &error))?;
        let before = original.as_ref().map(|bytes| disk::decode_whole(bytes, &name)).transpose()?;
        let change = Change { name, after: before.clone(), before };
        self.files.push(PlannedFile { change, path: path.to_owned(), real, original });
        Ok(self.files.len() - 1)
    }
}

fn lower_name(path: &Path) -> Option<String> {
    Some(path.file_name()?.to_string_lossy().to_lowercase())
}
