//! Lets one pass run at a time, in all of the user's projects.

use std::fs::{File, TryLockError};

use anyhow::{Context, Result};
use memkit_core::{Env, private_folder};

/// Held until it is dropped, or the process ends.
pub struct PassLock {
    _file: File,
}

impl PassLock {
    /// `None` if another pass is running.
    pub fn try_take(env: &Env) -> Result<Option<Self>> {
        let file = open(env)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self { _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    /// Waits for a pass that is running.
    pub fn take(env: &Env) -> Result<Self> {
        let file = open(env)?;
        file.lock()?;
        Ok(Self { _file: file })
    }
}

fn open(env: &Env) -> Result<File> {
    let path = env.state.join("learning.lock");
    let opened = private_folder(&env.state).and_then(|()| File::create(&path));
    opened.with_context(|| format!("can't write {}", path.display()))
}
