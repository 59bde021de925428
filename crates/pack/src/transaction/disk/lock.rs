//! Makes memkit's own writers take turns. A lock is on a folder, so it holds whichever project
//! reaches that folder's files.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use memkit_core::{hash, paths};

const TIMEOUT: Duration = Duration::from_secs(60);
const POLL_INTERVAL: Duration = Duration::from_millis(3);

/// A file lock, held until dropped. The system releases it when the process ends in any way.
pub(crate) struct Lock {
    _handle: File,
}

/// The locks that one writer holds, by their folders' real paths.
#[derive(Default)]
pub(crate) struct Locks(RefCell<HashMap<PathBuf, Lock>>);

impl Locks {
    /// Waits for each of `folders` that exists, and keeps it locked.
    pub(crate) fn take<'a>(&self, folders: impl IntoIterator<Item = &'a Path>) -> Result<()> {
        for folder in folders.into_iter().filter_map(|folder| folder.canonicalize().ok()) {
            if !self.0.borrow().contains_key(&folder) {
                let lock = Lock::take(&folder)?;
                self.0.borrow_mut().insert(folder, lock);
            }
        }
        Ok(())
    }

    /// Does `work` in `folder`, unless another writer is busy there.
    pub(crate) fn if_free(&self, folder: &Path, work: impl FnOnce(&Path)) {
        let Ok(folder) = folder.canonicalize() else { return };
        let lock = Lock::try_take(&folder);
        if lock.is_some() || self.0.borrow().contains_key(&folder) {
            work(&folder);
        }
    }
}

impl Lock {
    /// `None` while another process is writing.
    pub(crate) fn try_take(folder: &Path) -> Option<Self> {
        let handle = open(folder).ok()?;
        handle.try_lock().ok()?;
        Some(Self { _handle: handle })
    }

    fn take(folder: &Path) -> Result<Self> {
        let handle = open(folder).with_context(|| format!("can't lock {}", folder.display()))?;
        let started = Instant::now();
        loop {
            match handle.try_lock() {
                Ok(()) => return Ok(Self { _handle: handle }),
                Err(TryLockError::WouldBlock) if started.elapsed() < TIMEOUT => {
                    std::thread::sleep(POLL_INTERVAL);
                }
                Err(error) => bail!(
                    "can't lock {}: {error}; wait for the other memkit command to end",
                    folder.display()
                ),
            }
        }
    }
}

fn open(folder: &Path) -> io::Result<File> {
    // Locking the folder itself leaves no file behind. Windows can lock only files.
    if cfg!(unix) {
        return File::open(folder);
    }
    File::create(
        std::env::temp_dir().join(format!("memkit-{:x}.lock", hash(paths::slashed(folder)))),
    )
}
