//! The [`Journal`]: a clone's recent changes, kept outside the repository.
//!
//! It is a folder that only the user can enter, with a file for each operation, named by its
//! number. While one is being written, the file `pending` holds all that is needed to take it back,
//! and `progress` tells how far it got.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use memkit_core::{disk, hash, private_folder};
use memkit_core::{own_file, paths::is_present};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::operation::{Operation, Step};
use super::origin::Origin;
use crate::project::Project;
use crate::transaction::disk::content::Content;

/// Past either limit the oldest operations are dropped. The latest stays, however large it is.
/// The user's own operations are counted apart from those of the background.
const MAX_OPERATIONS: usize = 200;
const MAX_BYTES: u64 = 32 << 20;

const PENDING: &str = "pending";
const PROGRESS: &str = "progress";
/// The file with a digest of each item that was purged.
const PURGED: &str = "purged";
/// The header of each file. A file with another header is from another release, and is skipped.
const FORMAT: &[u8] = b"memkit journal 1\n";

pub struct Journal {
    folder: PathBuf,
    /// The working tree in use. `None` for another project's journal.
    tree: Option<Origin>,
    /// The folder whose files are the same for all working trees.
    own_folder: Option<PathBuf>,
}

/// An operation that has begun and isn't known to have ended.
#[derive(Serialize, Deserialize)]
pub(crate) struct Pending {
    pub operation: Operation,
    /// Each step's file as it was, whole, so that a later hand edit can be told from our change.
    pub before: Vec<Content>,
}

/// How far a pending operation got. With none, it has touched no file.
#[derive(Serialize, Deserialize)]
pub(crate) enum Progress {
    /// Each step's temporary file, which is there until the step is done. A removal has none.
    Staged(Vec<Option<PathBuf>>),
    /// No more than this many of its steps were done.
    Written(usize),
}

/// What a file has after its operation. Each part was added by a release, so a file may end early.
#[derive(Serialize)]
struct Trailer {
    origin: Option<Origin>,
    is_background: bool,
}

/// How much of the limits some operations take.
#[derive(Default)]
struct Usage {
    operations: usize,
    bytes: u64,
}

impl Usage {
    /// Counts one more operation, and returns whether there is room for it.
    fn add(&mut self, bytes: u64) -> bool {
        self.operations += 1;
        self.bytes += bytes;
        self.operations <= MAX_OPERATIONS && (self.operations == 1 || self.bytes <= MAX_BYTES)
    }
}

impl Journal {
    /// The journal of whatever project, with its paths as they were written.
    pub fn in_folder(folder: PathBuf) -> Self {
        Self { folder, tree: None, own_folder: None }
    }

    /// The journal of `project`, with the paths that its files have today.
    pub fn of_project(project: &Project, folder: PathBuf) -> Self {
        let own_folder = project.own_folder.as_ref().map(|own| own.path.clone());
        Self { folder, tree: Some(Origin::of(project)), own_folder }
    }

    /// The readable operations, the newest first.
    pub fn operations(&self) -> Vec<Operation> {
        let load = |number: u64| {
            let (operation, trailer) = self.load_with_trailer(&number.to_string())?;
            Some(self.as_seen_here(operation, trailer))
        };
        self.numbers().into_iter().filter_map(load).collect()
    }

    /// Whether `operation` was made in this working tree, or changed only what all of them share.
    pub(super) fn is_about_this_tree(&self, operation: &Operation) -> bool {
        let is_shared =
            |step: &Step| self.own_folder.as_ref().is_some_and(|own| step.path.starts_with(own));
        operation.elsewhere.is_none()
            || !operation.steps.is_empty() && operation.steps.iter().all(is_shared)
    }

    /// Moves this working tree's operations over from the `older` journal, which was kept by path.
    /// What was written there before `root` was created is that of an earlier project at the same
    /// path.
    pub(crate) fn take_over(&self, older: &Self, root: &Path) -> io::Result<()> {
        let since = root.metadata().and_then(|root| root.created()).unwrap_or(UNIX_EPOCH);
        private_folder(&self.folder)?;
        let offset = self.next_number() - 1;
        let renumbered = |operation: Operation| Operation {
            number: operation.number + offset,
            undoes: operation.undoes.map(|number| number + offset),
            ..operation
        };
        let is_ours = |name: &str| {
            let written = older.folder.join(name).metadata().and_then(|file| file.modified());
            written.is_ok_and(|written| written >= since)
        };
        for name in older.numbers().iter().rev().map(u64::to_string).filter(|name| is_ours(name)) {
            if let Some(operation) = older.load(&name).map(renumbered) {
                self.save(&operation.number.to_string(), &(&operation, self.trailer(&operation)))?;
            }
            fs::remove_file(older.folder.join(name))?;
        }
        if let Some(Pending { operation, before }) = older.pending().filter(|_| is_ours(PENDING)) {
            self.begin(&Pending { operation: renumbered(operation), before })?;
            self.mark(&Progress::Written(older.max_written()))?;
            older.abandon();
        }
        _ = fs::remove_dir(&older.folder);
        Ok(())
    }

    fn as_seen_here(&self, mut operation: Operation, trailer: Trailer) -> Operation {
        operation.is_background = trailer.is_background;
        match trailer.origin.zip(self.tree.as_ref()) {
            Some((origin, tree)) if origin.is_same_tree(tree) => {
                let files = operation.steps.iter_mut().map(|step| &mut step.path);
                for path in files.chain(&mut operation.folders) {
                    *path = origin.relocated(path, tree);
                }
            }
            Some((origin, _)) => operation.elsewhere = Some(origin),
            None => {}
        }
        operation
    }

    fn trailer(&self, operation: &Operation) -> Trailer {
        let origin = operation.elsewhere.as_ref().or(self.tree.as_ref()).cloned();
        Trailer { origin, is_background: operation.is_background }
    }

    pub(crate) fn next_number(&self) -> u64 {
        self.numbers().first().map_or(1, |latest| latest + 1)
    }

    pub(crate) fn pending_file(&self) -> PathBuf {
        self.folder.join(PENDING)
    }

    pub fn has_pending(&self) -> bool {
        self.pending_file().exists()
    }

    /// `None` also if the record is unreadable: it was then cut off before any file was touched.
    pub(crate) fn pending(&self) -> Option<Pending> {
        let (Pending { operation, before }, trailer) = self.load_with_trailer(PENDING)?;
        Some(Pending { operation: self.as_seen_here(operation, trailer), before })
    }

    pub(crate) fn begin(&self, pending: &Pending) -> io::Result<()> {
        private_folder(&self.folder)?;
        self.abandon();
        self.save(PENDING, &(pending, self.trailer(&pending.operation)))
    }

    /// Saves `progress`. When this returns, both it and the pending operation are on disk.
    pub(crate) fn mark(&self, progress: &Progress) -> io::Result<()> {
        self.save(PROGRESS, progress)?;
        _ = File::open(&self.folder).and_then(|folder| folder.sync_all());
        Ok(())
    }

    /// How many steps of the pending operation may have been done. Ask before any sweep.
    pub(crate) fn max_written(&self) -> usize {
        match self.load(PROGRESS) {
            None => 0,
            Some(Progress::Written(steps)) => steps,
            Some(Progress::Staged(files)) => {
                files.iter().take_while(|file| !file.as_deref().is_some_and(is_present)).count()
            }
        }
    }

    /// Records that the pending operation is whole.
    pub(crate) fn finish(&self, operation: &Operation) -> io::Result<()> {
        let (name, trailer) = (operation.number.to_string(), self.trailer(operation));
        let saved = if operation.is_erasure {
            self.save(&name, &(operation.erased(), trailer))
        } else {
            self.save(&name, &(operation, trailer))
        };
        self.abandon();
        self.drop_oldest();
        saved
    }

    /// Takes all text out of the operations with these `numbers`.
    pub(super) fn erase(&self, numbers: &[u64]) -> io::Result<()> {
        let operations = self.operations();
        for operation in operations.iter().filter(|one| numbers.contains(&one.number)) {
            let name = operation.number.to_string();
            // What matters is that the text goes, even if the disk is too full for the rest.
            fs::remove_file(self.folder.join(&name))?;
            _ = self.save(&name, &(operation.erased(), self.trailer(operation)));
        }
        // An unreadable operation may hold anything.
        for name in self.numbers().iter().map(u64::to_string) {
            if self.load::<Operation>(&name).is_none() {
                fs::remove_file(self.folder.join(name))?;
            }
        }
        Ok(())
    }

    /// The digests that [`Self::add_purged`] was given.
    pub fn purged(&self) -> HashSet<u64> {
        self.load(PURGED).unwrap_or_default()
    }

    /// Keeps the `digest` of a purged item. It only serves a warning, so failing is no error.
    pub fn add_purged(&self, digest: u64) {
        let mut purged = self.purged();
        purged.insert(digest);
        _ = self.save(PURGED, &purged);
    }

    /// Fails if an operation could not be saved now.
    pub fn check_writable(&self) -> io::Result<()> {
        let nearest = self.folder.ancestors().find(|folder| is_present(folder));
        tempfile::tempfile_in(nearest.unwrap_or(&self.folder))?.write_all(FORMAT)
    }

    /// Whether the folder is there, but what it holds can't be told.
    pub(super) fn is_unreadable(&self) -> bool {
        fs::read_dir(&self.folder)
            .is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied)
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Forgets the pending operation.
    pub(crate) fn abandon(&self) {
        // If removal fails, as in a sandbox, each writer recovers again until one can remove it.
        for name in [PENDING, PROGRESS] {
            _ = fs::remove_file(self.folder.join(name));
        }
    }

    fn drop_oldest(&self) {
        let names: Vec<String> = self.numbers().iter().map(u64::to_string).collect();
        let size = |name: &str| self.folder.join(name).metadata().map_or(0, |file| file.len());
        let mut all = Usage::default();
        if names.iter().all(|name| all.add(size(name))) {
            return;
        }
        let (mut own, mut background) = (Usage::default(), Usage::default());
        for name in &names {
            let usage = match self.load_with_trailer::<Operation>(name) {
                Some((_, Trailer { is_background: true, .. })) => &mut background,
                _ => &mut own,
            };
            if !usage.add(size(name)) {
                _ = fs::remove_file(self.folder.join(name));
            }
        }
    }

    /// The operations' numbers, the highest first.
    fn numbers(&self) -> Vec<u64> {
        let files = disk::entries(&self.folder);
        let mut numbers: Vec<u64> =
            files.filter_map(|file| file.file_name().to_str()?.parse().ok()).collect();
        numbers.sort_unstable_by(|one, other| other.cmp(one));
        numbers
    }

    /// A file that is cut off fails its checksum, so no temporary file is needed.
    fn save(&self, name: &str, value: &impl Serialize) -> io::Result<()> {
        let mut bytes = postcard::to_extend(value, FORMAT.to_vec()).map_err(io::Error::other)?;
        bytes.extend(hash(&bytes).to_le_bytes());

        let path = self.folder.join(name);
        own_file::remove_link(&path)?;
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.write(true).create(true).truncate(true).open(&path)?;
        let written = file.write_all(&bytes).and_then(|()| file.sync_all());
        if written.is_err() {
            _ = fs::remove_file(path);
        }
        written
    }

    fn load<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        Some(self.load_with_trailer(name)?.0)
    }

    fn load_with_trailer<T: DeserializeOwned>(&self, name: &str) -> Option<(T, Trailer)> {
        let bytes = fs::read(self.folder.join(name)).ok()?;
        let (body, checksum) = bytes.split_last_chunk()?;
        if hash(body).to_le_bytes() != *checksum {
            return None;
        }
        let (value, rest) = postcard::take_from_bytes(body.strip_prefix(FORMAT)?).ok()?;
        let (origin, rest) = postcard::take_from_bytes(rest).unwrap_or_default();
        let is_background = postcard::from_bytes(rest).unwrap_or_default();
        Some((value, Trailer { origin, is_background }))
    }
}
