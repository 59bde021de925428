//! What one session has been shown and told, kept in a small file that hooks take turns on.

use memkit_core::{Fingerprint, Version};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{File, OpenOptions, TryLockError};
use std::io::{Read, Seek, Write};
use std::time::{Duration, Instant};

use memkit_core::{Entry, Env, hash, private_folder};
use serde::{Deserialize, Serialize};

/// After this many prompts an entry has faded, and may be shown again.
const FADES_AFTER: u32 = 30;
/// A hook that can't get the lock in this time goes on without the state.
const LOCK_WAIT: Duration = Duration::from_secs(3);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Session {
    pub prompts: u32,
    /// The last prompt or start, and when it came in seconds, so that a doubled hook counts it once.
    pub last_event: (u64, i64),
    /// By agent. The main conversation's name is empty.
    pub contexts: BTreeMap<String, Context>,
    /// The problems that the user has been told of.
    pub told: BTreeSet<u64>,
    /// The prompt that last got a reminder.
    pub reminded_at: Option<u32>,
    /// The files changed since the diary last did, and a digest of the diary then.
    pub changed_files: BTreeSet<u64>,
    pub diary: u64,
    /// A digest of the handoff that this session started from, or last wrote.
    pub handoff: Option<u64>,
}

/// What is in one agent's context.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Context {
    shown: BTreeMap<Fingerprint, Shown>,
    /// The parts of the briefing that it holds.
    pub briefed: BTreeSet<u64>,
    /// The files for which a note that names them was shown.
    pub named_files: BTreeSet<u64>,
    /// By the fingerprint of a note with `guard: once`.
    pub refusals: BTreeMap<Fingerprint, Refusal>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Shown {
    source: u64,
    version: Version,
    at: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    pub call: String,
    /// Whether a retry has been let through.
    pub lifted: bool,
}

impl Context {
    /// Whether the entry, or a copy from another source, is still there at the prompt `now`. With
    /// `None` nothing fades.
    pub fn holds(&self, entry: &Entry, now: Option<u32>) -> bool {
        let fresh = |shown: &&Shown| now.is_none_or(|now| now < shown.at + FADES_AFTER);
        self.shown.get(&entry.fingerprint()).filter(fresh).is_some_and(|shown| {
            shown.source != hash(&entry.id.path) || shown.version == entry.version()
        })
    }

    pub fn mark_shown(&mut self, entry: &Entry, now: u32) {
        let (source, version) = (hash(&entry.id.path), entry.version());
        // A file that is one note has one text, so an edit that is undone is news again.
        self.shown.retain(|_, shown| !entry.id.is_whole_file() || shown.source != source);
        self.shown.insert(entry.fingerprint(), Shown { source, version, at: now });
    }
}

/// A session's state, locked until this is dropped. Where no file can be had, the state starts
/// empty and is forgotten: entries may then repeat, but none is lost.
pub struct SessionFile {
    pub session: Session,
    saved: Session,
    file: Option<File>,
    length: usize,
}

impl SessionFile {
    pub fn lock(env: &Env, id: Option<&str>) -> Self {
        let mut file = id.and_then(|id| open(env, id));
        let mut bytes = Vec::with_capacity(4096);
        drop(file.as_mut().map(|file| file.take(1 << 24).read_to_end(&mut bytes)));
        let whole = bytes
            .split_last_chunk::<8>()
            .filter(|(body, checksum)| hash(body).to_le_bytes() == **checksum);
        let session: Session =
            whole.and_then(|(body, _)| postcard::from_bytes(body).ok()).unwrap_or_default();
        Self { saved: session.clone(), session, file, length: bytes.len() }
    }

    pub fn is_kept(&self) -> bool {
        self.file.is_some()
    }

    /// Written in place: a torn write fails its checksum, and no temporary file can be left.
    pub fn save(self) {
        let (Some(mut file), Ok(mut bytes)) =
            (self.file.filter(|_| self.session != self.saved), postcard::to_stdvec(&self.session))
        else {
            return;
        };
        bytes.extend(hash(&bytes).to_le_bytes());
        drop(file.rewind().and_then(|()| file.write_all(&bytes)));
        if bytes.len() < self.length {
            drop(file.set_len(bytes.len() as u64));
        }
    }
}

/// Whether this is the first time that the lost work of the session `id` is told.
pub fn claim_recovery(env: &Env, id: &str) -> bool {
    let claim = File::create_new(env.state.join(format!("sessions/{:016x}-told", hash(id))));
    !claim.is_err_and(|error| error.kind() == std::io::ErrorKind::AlreadyExists)
}

fn open(env: &Env, id: &str) -> Option<File> {
    let folder = env.state.join("sessions");
    let open = || {
        OpenOptions::new()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(folder.join(format!("{:016x}", hash(id))))
    };
    let (file, started) =
        (open().or_else(|_| private_folder(&folder).and_then(|()| open())).ok()?, Instant::now());
    while let Err(TryLockError::WouldBlock) = file.try_lock() {
        if started.elapsed() > LOCK_WAIT {
            return None;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    Some(file)
}
