//! A [`Plan`] is a finished change that isn't written yet. What it shows is what it writes.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempPath;

use super::lock::Lock;
use super::{encoding, staging};

pub struct Plan {
    /// The folder whose lock is held for writing.
    root: PathBuf,
    /// Every file that the transaction opened.
    files: Vec<PlannedFile>,
    /// The indexes of those that change, in the order of writing.
    order: Vec<usize>,
    folders_to_prune: Vec<PathBuf>,
}

pub(super) struct PlannedFile {
    pub change: Change,
    /// As it was named.
    pub path: PathBuf,
    /// Where any symlink leads.
    pub real: PathBuf,
    /// Its bytes as they were read.
    pub original: Option<Vec<u8>>,
}

/// One file before and after. `None` means that it isn't there.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// Its path from the pack's root.
    pub name: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

#[derive(Debug)]
pub enum CommitError {
    /// A file is no longer as it was read, and nothing was written. Editors take no lock.
    Outdated,
    Failed(anyhow::Error),
}

impl Plan {
    pub(super) fn new(
        root: &Path,
        files: Vec<PlannedFile>,
        mut order: Vec<usize>,
        folders_to_prune: Vec<PathBuf>,
    ) -> Self {
        order.retain(|&index| files[index].change.before != files[index].change.after);
        Self { root: root.to_owned(), files, order, folders_to_prune }
    }

    pub fn changes(&self) -> Vec<Change> {
        self.changed().map(|file| file.change.clone()).collect()
    }

    /// Writes it, unless any file that the transaction opened has changed since.
    pub fn commit(&self) -> Result<(), CommitError> {
        self.commit_with(&Lock::take(&self.root).map_err(CommitError::Failed)?)
    }

    /// All new files are on disk before the first takes its place, so a full disk changes nothing.
    pub(super) fn commit_with(&self, lock: &Lock) -> Result<(), CommitError> {
        let folders: BTreeSet<&Path> =
            self.changed().filter_map(|file| file.real.parent()).collect();
        for folder in folders {
            staging::sweep(folder, lock);
        }

        let staged: Result<Vec<_>> = self.changed().map(PlannedFile::stage).collect();
        let staged = staged.map_err(CommitError::Failed)?;
        if !self.files.iter().all(PlannedFile::is_as_read) {
            return Err(CommitError::Outdated);
        }

        for (file, staged) in self.changed().zip(staged) {
            let written = file.put_in_place(staged);
            let written = written.with_context(|| format!("can't write {}", file.change.name));
            written.map_err(CommitError::Failed)?;
        }
        for folder in &self.folders_to_prune {
            // This fails for a folder that isn't empty, as it should.
            _ = fs::remove_dir(folder);
        }
        Ok(())
    }

    fn changed(&self) -> impl Iterator<Item = &PlannedFile> {
        self.order.iter().map(|&index| &self.files[index])
    }
}

impl PlannedFile {
    /// The new content in a temporary file, or `None` if the file is to go.
    fn stage(&self) -> Result<Option<TempPath>> {
        let Some(content) = &self.change.after else { return Ok(None) };
        let bytes = encoding::encode_like(self.original.as_deref().unwrap_or_default(), content);
        let staged = staging::stage(&self.real, &bytes);
        let name = &self.change.name;
        staged.map(Some).with_context(|| format!("can't write {name}, so nothing was changed"))
    }

    fn is_as_read(&self) -> bool {
        staging::on_disk(&self.real).is_ok_and(|bytes| bytes == self.original)
    }

    fn put_in_place(&self, staged: Option<TempPath>) -> io::Result<()> {
        match staged {
            Some(temporary) => temporary.persist(&self.real)?,
            None => fs::remove_file(&self.real)?,
        }
        // Only Unix can sync a folder. It keeps the order of the changes through a power cut.
        if let Some(folder) = self.real.parent() {
            _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }
}
