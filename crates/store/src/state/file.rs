//! The small files in which a project's state is kept.

use std::collections::BTreeSet;
use std::fs::{File, TryLockError};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io};

use chrono::NaiveDate;
use memkit_core::{Env, hash};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::folders;

/// A hook that can't get a lock in this time goes on without the state.
const LOCK_TIMEOUT: Duration = Duration::from_secs(3);

/// A day, and digests of the user's past messages that `learn` has printed on it.
pub const PRINTED: StateFile<(NaiveDate, BTreeSet<u64>)> = StateFile::named("printed.json");
/// Those that it printed last, in their order, until an answer to them is applied.
pub const LAST_DIGEST: StateFile<Vec<u64>> = StateFile::named("last-digest.json");
/// The page that `review` writes, where the user names no file for it.
pub const REVIEW_PAGE: StateFile = StateFile::named("review.html");
/// A marker that exists once a briefing has offered to tend the notes.
pub const TENDING_SUGGESTED: StateFile = StateFile::named("tending-suggested");

/// A file in a project's state folder, which only the user can enter. With a `T`, it holds JSON.
pub struct StateFile<T = ()> {
    pub(crate) name: &'static str,
    content: PhantomData<T>,
}

impl<T> StateFile<T> {
    pub(crate) const fn named(name: &'static str) -> Self {
        Self { name, content: PhantomData }
    }

    /// The file's path for the project at `root`, whether or not it exists.
    pub fn path(&self, env: &Env, root: &Path) -> PathBuf {
        folders::state_folder(env, root).join(self.name)
    }

    pub fn write(&self, env: &Env, root: &Path, bytes: impl AsRef<[u8]>) -> io::Result<PathBuf> {
        let path = folders::create_state_folder(env, root).join(self.name);
        fs::write(&path, bytes)?;
        Ok(path)
    }
}

impl<T: Serialize + DeserializeOwned> StateFile<T> {
    /// `None` if the file is missing or can't be read.
    pub fn load(&self, env: &Env, root: &Path) -> Option<T> {
        read_json(&self.path(env, root))
    }

    pub fn save(&self, env: &Env, root: &Path, value: &T) -> io::Result<PathBuf> {
        self.write(env, root, serde_json::to_vec(value)?)
    }
}

pub(super) fn read_json<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

/// Locks `file` until it is closed. Returns `false` if another process holds it for too long.
pub(super) fn lock_in_time(file: &File) -> bool {
    let started = Instant::now();
    while let Err(TryLockError::WouldBlock) = file.try_lock() {
        if started.elapsed() > LOCK_TIMEOUT {
            return false;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    true
}

/// `value` as compact bytes with a checksum, for a file that is written in place.
pub(super) fn encode_checked(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut bytes = postcard::to_stdvec(value).map_err(io::Error::other)?;
    bytes.extend(hash(&bytes).to_le_bytes());
    Ok(bytes)
}

/// Reverses [`encode_checked`]. `None` after a torn write.
pub(super) fn decode_checked<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let (body, checksum) = bytes.split_last_chunk::<8>()?;
    if hash(body).to_le_bytes() != *checksum {
        return None;
    }
    postcard::from_bytes(body).ok()
}
