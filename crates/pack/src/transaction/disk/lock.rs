//! Makes memkit's own writers take turns.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use memkit_core::{hash, paths, private_folder};

const TIMEOUT: Duration = Duration::from_secs(60);
const POLL_INTERVAL: Duration = Duration::from_millis(3);

/// A file lock, held until dropped. The system releases it when the process ends in any way.
pub(crate) struct Lock {
    _handle: File,
}

impl Lock {
    /// `None` while another process is writing.
    pub(crate) fn try_take(root: &Path) -> Option<Self> {
        let handle = open(root).ok()?;
        handle.try_lock().ok()?;
        Some(Self { _handle: handle })
    }

    /// The lock on the pack at `root`.
    pub(crate) fn take(root: &Path) -> Result<Self> {
        let handle = open(root).with_context(|| format!("can't lock {}", root.display()))?;
        let started = Instant::now();
        loop {
            match handle.try_lock() {
                Ok(()) => return Ok(Self { _handle: handle }),
                Err(TryLockError::WouldBlock) if started.elapsed() < TIMEOUT => {
                    std::thread::sleep(POLL_INTERVAL);
                }
                Err(error) => bail!(
                    "can't lock {}: {error}; wait for the other memkit command to end",
                    root.display()
                ),
            }
        }
    }
}

fn open(root: &Path) -> io::Result<File> {
    // The global pack's folder is made when it is first written to.
    if !root.exists() {
        private_folder(root)?;
    }
    // Locking the folder itself leaves no file behind. Windows can lock only files.
    if cfg!(unix) {
        return File::open(root);
    }
    File::create(std::env::temp_dir().join(format!("memkit-{:x}.lock", hash(paths::slashed(root)))))
}
