//! A [`Record`] for each directory that has used an own folder. It finds the folder again after a
//! rename, and tells which folders to offer to a fresh clone.

use std::fs;
use std::path::{Path, PathBuf};

use memkit_core::{disk, hash, private_folder};
use serde::{Deserialize, Serialize};

use super::identity::lookup_key;

/// The folder of the records, beside the own folders.
const REGISTRY: &str = ".projects";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Record {
    /// The own folder's name.
    pub folder: String,
    pub root: PathBuf,
    /// The root's path from the top of its working tree.
    pub inside: String,
    /// The repository's folder, as the working tree names it. This is unverified.
    pub repository: Option<PathBuf>,
    /// A digest of the address that it was cloned from, which may hold a password.
    pub remote: Option<u64>,
}

impl Record {
    pub(super) fn of_directory(base: &Path, root: &Path) -> Option<Self> {
        read(&file_of(base, root))
    }

    pub(super) fn all(base: &Path) -> Vec<Self> {
        let mut records: Vec<Self> =
            disk::entries(&base.join(REGISTRY)).filter_map(|file| read(&file.path())).collect();
        records.sort_by(|one, other| (&one.root, &one.folder).cmp(&(&other.root, &other.folder)));
        records
    }

    /// Saves the record, if it is news. Failing is no error: a sandbox may forbid it.
    pub(super) fn save(mut self, base: &Path) {
        let known = Self::of_directory(base, &self.root);
        // A sandbox may hide git's folder.
        self.remote = self.remote.or(known.as_ref().and_then(|known| known.remote));
        if known.as_ref() == Some(&self) {
            return;
        }
        // The directory has a new repository. The old one's folder must still be offered.
        if let Some(known) = known.filter(|known| known.folder != self.folder) {
            _ = known.write(&base.join(REGISTRY).join(&known.folder));
        }
        _ = self.write(&file_of(base, &self.root));
    }

    /// Whether the two look alike. That is a reason to ask the user, and no proof.
    pub(super) fn may_be_same_project(&self, other: &Self) -> bool {
        let is_same_clone = self.is_of_same_clone(other);
        let is_alike = match (self.remote, other.remote) {
            (Some(one), Some(other)) => one == other,
            _ => is_same_clone || self.root.file_name() == other.root.file_name(),
        };
        // A project may be renamed inside its repository.
        is_alike && (self.inside == other.inside || is_same_clone && !self.root.exists())
    }

    pub(super) fn is_of_same_clone(&self, other: &Self) -> bool {
        self.repository.is_some() && self.repository == other.repository
    }

    /// Replaces `file` in one step, since the hook may be reading it.
    fn write(&self, file: &Path) -> anyhow::Result<()> {
        let folder = file.parent().unwrap_or(file);
        private_folder(folder)?;
        let staged = tempfile::NamedTempFile::new_in(folder)?;
        fs::write(&staged, serde_json::to_vec(self)?)?;
        staged.persist(file)?;
        Ok(())
    }
}

fn file_of(base: &Path, root: &Path) -> PathBuf {
    base.join(REGISTRY).join(format!("{:016x}.json", hash(lookup_key(root))))
}

fn read(file: &Path) -> Option<Record> {
    serde_json::from_slice(&fs::read(file).ok()?).ok()
}
