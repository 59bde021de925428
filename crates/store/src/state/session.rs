//! What one session has been shown and told, kept in a small file that hooks take turns on.
//!
//! The file holds the fields of [`Session`] in order. A file that doesn't decode counts as empty,
//! so after a change here the running sessions see their notes once more.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{File, OpenOptions};
use std::io::{self, Read, Seek, Write};
use std::ops::RangeBounds;
use std::path::PathBuf;

use chrono::NaiveDateTime;
use memkit_agent::StartCause;
use memkit_core::{Env, hash, private_folder};
use memkit_pack::handoff::Handoff;
use memkit_rules::CheckLedger;
use serde::{Deserialize, Serialize};

use super::context::ContextWindow;
use super::file::{decode_checked, encode_checked, lock_in_time};
use crate::folders;

const FILE_BYTES: u64 = 16 << 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Session {
    /// How many prompts there have been. It is the session's clock.
    pub prompts: u32,
    pub last_event: LastEvent,
    /// The last start that had an id. Such a start may come between the two copies of a prompt.
    pub last_start: LastEvent,
    /// The start whose briefing goes with the next prompt.
    pub pending_briefing: Option<StartCause>,
    /// By subagent. The main conversation's name is empty.
    contexts: BTreeMap<String, ContextWindow>,
    pub checks: CheckLedger,
    /// Digests of the problems that the user has been told of.
    pub reported_problems: BTreeSet<u64>,
    /// The prompt that last got a reminder.
    pub reminded_at: Option<u32>,
    /// Digests of the paths of the files that were changed since the diary last was.
    pub changed_files: BTreeSet<u64>,
    /// The diary's stamp when `changed_files` was last reset.
    pub diary: u64,
    /// The handoff that this session started from.
    pub handoff: Option<HandoffSeen>,
    /// The latest prompts, oldest first.
    pub turns: Vec<Turn>,
    /// Whether waiting for a prompt to appear in the transcript has ever timed out.
    pub has_timed_out: bool,
    /// Digests of the standing rules, guards and checks that this session has seen.
    pub known_rules: Option<BTreeSet<u64>>,
    /// What the agent loaded by itself at the latest start, if we saw that.
    pub loaded: Option<LoadedFiles>,
    /// Whether the session has no file, so that the next event will know nothing of this one.
    #[serde(skip)]
    pub is_stateless: bool,
}

/// For each loaded file, by its path as in entry ids: digests of its entries' texts at load time.
/// `None` means that the whole file counts as loaded.
pub type LoadedFiles = BTreeMap<String, Option<BTreeSet<u64>>>;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct HandoffSeen {
    /// `None` if there was no handoff.
    pub digest: Option<u64>,
    pub time: NaiveDateTime,
}

impl HandoffSeen {
    pub fn now(env: &Env, handoff: Option<&Handoff>) -> Self {
        Self { digest: handoff.map(Handoff::digest), time: env.now }
    }
}

/// The last prompt or start, so that a hook that is installed twice counts it once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LastEvent {
    pub digest: u64,
    /// In seconds since 1970.
    pub time: i64,
}

/// A prompt's position in the transcript, used to find the turns that a rewind undid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    /// The number of its prompt.
    pub number: u32,
    pub id: Option<String>,
    /// The offset of its record in the transcript. Until that is known, the transcript's length
    /// then.
    pub start: u64,
    /// Whether the prompt's outcome has been read from the transcript.
    pub is_settled: bool,
}

impl Session {
    /// The context of a subagent, or with `None` of the main conversation.
    pub fn context(&mut self, subagent: Option<&str>) -> &mut ContextWindow {
        self.contexts.entry(subagent.unwrap_or("").to_owned()).or_default()
    }

    /// Forgets what was shown and done in these `turns`, which the agent no longer has.
    pub fn forget(&mut self, turns: &impl RangeBounds<u32>) {
        self.context(None).forget(turns);
        self.checks.forget(turns);
    }

    /// Whether the main conversation has been shown any entry.
    pub fn has_shown_entries(&self) -> bool {
        self.contexts.get("").is_some_and(ContextWindow::has_entries)
    }

    /// The number of the first turn, the latest aside, that starts at or after this `byte` of the
    /// transcript.
    pub fn first_turn_from(&self, byte: u64) -> Option<u32> {
        let (_latest, earlier) = self.turns.split_last()?;
        Some(earlier.iter().find(|turn| turn.start >= byte)?.number)
    }
}

/// A session's state, locked until this is dropped. Where no file can be had, the state starts
/// empty and is forgotten: entries may then repeat, but none is lost.
pub struct SessionFile {
    pub session: Session,
    file: Option<File>,
    length: usize,
}

impl SessionFile {
    pub fn lock(env: &Env, id: Option<&str>) -> Self {
        let mut file = id.and_then(|id| open_locked(env, id));
        let mut bytes = Vec::with_capacity(4096);
        if let Some(file) = &mut file {
            // What can't be read fails its checksum.
            _ = file.take(FILE_BYTES).read_to_end(&mut bytes);
        }

        let mut session: Session = decode_checked(&bytes).unwrap_or_default();
        session.is_stateless = file.is_none();
        Self { session, file, length: bytes.len() }
    }

    /// Gives up the lock, and leaves the state as it is.
    pub fn unlock(self) -> Session {
        self.session
    }

    /// Replaces the state, and gives up the lock. Returns `false` if the write failed.
    pub fn save(mut self, session: &Session) -> bool {
        *session == self.session || self.write(session).is_ok()
    }

    /// Writes in place: a torn write fails its checksum, and no temporary file can be left.
    fn write(&mut self, session: &Session) -> io::Result<()> {
        let Some(file) = &mut self.file else { return Ok(()) };
        let bytes = encode_checked(session)?;

        file.rewind()?;
        file.write_all(&bytes)?;
        if bytes.len() < self.length {
            file.set_len(bytes.len() as u64)?;
        }
        Ok(())
    }
}

fn open_locked(env: &Env, id: &str) -> Option<File> {
    let folder = folders::sessions(env);
    let path = file_of(env, id);
    let open =
        || OpenOptions::new().read(true).write(true).create(true).truncate(false).open(&path);
    let file = open().or_else(|_| private_folder(&folder).and_then(|()| open())).ok()?;
    lock_in_time(&file).then_some(file)
}

fn file_of(env: &Env, id: &str) -> PathBuf {
    folders::sessions(env).join(format!("{:016x}", hash(id)))
}

/// A session's state, for a command that may not write to it, as in a sandbox.
pub fn peek(env: &Env, id: &str) -> Option<Session> {
    let file = File::open(file_of(env, id)).ok().filter(lock_in_time)?;
    let mut bytes = Vec::new();
    file.take(FILE_BYTES).read_to_end(&mut bytes).ok()?;
    decode_checked(&bytes)
}

/// Whether some session has been told of the unrecorded work that goes by `id`.
pub fn is_recovered(env: &Env, id: &str) -> bool {
    recovery_mark(env, id).exists()
}

/// Makes [`is_recovered`] true. Returns `false` if another process did so first.
pub fn claim_recovery(env: &Env, id: &str) -> bool {
    let claim = File::create_new(recovery_mark(env, id));
    !claim.is_err_and(|error| error.kind() == io::ErrorKind::AlreadyExists)
}

fn recovery_mark(env: &Env, id: &str) -> PathBuf {
    folders::sessions(env).join(format!("{:016x}-told", hash(id)))
}
