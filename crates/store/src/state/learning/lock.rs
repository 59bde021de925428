//! Lets one pass run at a time, in all of the user's projects, and one more wait for each clone.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use memkit_core::{Env, own_file, private_folder};
use memkit_pack::Project;

use crate::folders;

const POLL: Duration = Duration::from_millis(200);

/// The right to run a pass. It is held until it is dropped, or the process ends.
pub struct PassLock {
    _file: File,
}

/// A clone's one place in the queue for the [`PassLock`].
pub struct Turn {
    _file: File,
}

impl PassLock {
    /// `None` if another pass is still running after `patience`.
    pub fn take(env: &Env, patience: Duration) -> Result<Option<Self>> {
        let started = Instant::now();
        loop {
            let file = try_lock(&env.state, "learning.lock")?;
            if file.is_some() || started.elapsed() >= patience {
                return Ok(file.map(|file| Self { _file: file }));
            }
            std::thread::sleep(POLL);
        }
    }

    /// Whether a pass is running.
    pub fn is_held(env: &Env) -> bool {
        Self::take(env, Duration::ZERO).is_ok_and(|lock| lock.is_none())
    }
}

impl Turn {
    /// `None` if a background pass of this clone is running or waiting already.
    pub fn take(env: &Env, project: &Project) -> Result<Option<Self>> {
        let file = try_lock(&folders::learning_folder(env, project), "turn.lock")?;
        Ok(file.map(|file| Self { _file: file }))
    }
}

fn try_lock(folder: &Path, name: &str) -> Result<Option<File>> {
    let path = folder.join(name);
    let opened = private_folder(folder)
        .and_then(|()| own_file::remove_link(&path))
        .and_then(|()| File::create(&path));
    let file = opened.with_context(|| format!("can't write {}", path.display()))?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}
