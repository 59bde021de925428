//! Finds the transcripts of a project, and tells which sessions are still running.

use memkit_core::disk;
use std::fs::{self, Metadata};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use memkit_core::Env;
use serde::Deserialize;

use crate::reader::{self, Position};
use crate::record::Record;

/// Where the client keeps no list of its sessions, one that wrote this recently counts as running.
const RECENT: Duration = Duration::from_secs(10 * 60);

#[derive(Clone, Debug)]
pub struct Transcript {
    pub path: PathBuf,
    /// The session's id.
    pub id: String,
    pub metadata: Metadata,
}

/// The transcripts of sessions launched in or below `roots`, or with `None` anywhere. They come
/// oldest first, so that an original stands before its forks.
pub fn transcripts(env: &Env, roots: Option<&[PathBuf]>) -> Vec<Transcript> {
    let entries = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
    let mut folders: Vec<(PathBuf, bool)> = match roots {
        Some(roots) => roots.iter().flat_map(|root| env.client_folders(root, true)).collect(),
        None => entries(&env.claude.join("projects")).map(|entry| (entry.path(), true)).collect(),
    };
    folders.sort_by(|one, other| one.0.cmp(&other.0).then(other.1.cmp(&one.1)));
    folders.dedup_by(|one, other| one.0 == other.0);
    let mut found = Vec::new();
    for (folder, exact) in folders {
        let own = entries(&folder).filter_map(|entry| {
            let id = entry
                .file_name()
                .to_str()?
                .strip_suffix(".jsonl")
                .filter(|id| !id.starts_with("agent-"))?
                .to_owned();
            Some(Transcript {
                metadata: entry.metadata().ok().filter(Metadata::is_file)?,
                path: entry.path(),
                id,
            })
        });
        // `app/web` and `app-web` get the same folder name, so only the transcript can tell.
        let belongs = |transcript: &Transcript| {
            exact
                || transcript.folder().is_some_and(|launch| {
                    roots.unwrap_or(&[]).iter().any(|root| launch.starts_with(root))
                })
        };
        found.extend(own.filter(belongs));
    }
    found.sort_by_cached_key(|transcript| {
        (
            transcript.metadata.created().unwrap_or(transcript.modified()),
            transcript.modified(),
            transcript.metadata.len(),
            transcript.id.clone(),
        )
    });
    found
}

impl Transcript {
    pub fn modified(&self) -> SystemTime {
        self.metadata.modified().unwrap_or(UNIX_EPOCH)
    }

    /// The folder that the session was launched in.
    pub fn folder(&self) -> Option<PathBuf> {
        let mut folder = None;
        let first = |_, line: &[u8]| {
            folder = serde_json::from_slice::<Record>(line)
                .ok()
                .and_then(|record| Some(PathBuf::from(&*record.cwd?)));
            if folder.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        reader::lines(&self.path, Position::default(), 4 << 20, first).ok()?;
        folder
    }

    /// The client lists each running session in a file named for its process.
    pub fn is_running(&self, env: &Env) -> bool {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Listed {
            pid: i32,
            session_id: String,
        }
        let Ok(listed) = fs::read_dir(env.claude.join("sessions")) else {
            return self.modified().elapsed().map_or(true, |age| age < RECENT)
                && !self.has_last_record();
        };
        let files = listed
            .flatten()
            .map(|entry| entry.path())
            .filter(|path| path.extension().is_some_and(|extension| extension == "json"));
        let mut sessions = files.filter_map(|path| {
            serde_json::from_slice::<Listed>(&disk::read_bytes(&path, 1 << 20).ok()?).ok()
        });
        sessions.any(|session| session.session_id == self.id && is_alive(session.pid))
    }

    /// Whether it ends with the record that the client writes as it exits.
    fn has_last_record(&self) -> bool {
        let mut is_last = false;
        let each = |_, line: &[u8]| {
            is_last = serde_json::from_slice::<Record>(line)
                .is_ok_and(|record| record.kind == "cost-state");
            ControlFlow::Continue(())
        };
        reader::lines(&self.path, reader::tail(&self.path, 64 << 10), u64::MAX, each).is_ok()
            && is_last
    }
}

/// A killed client leaves its file behind.
#[cfg(unix)]
fn is_alive(pid: i32) -> bool {
    use rustix::process::{Pid, test_kill_process};
    Pid::from_raw(pid.max(0))
        .is_some_and(|pid| test_kill_process(pid) != Err(rustix::io::Errno::SRCH))
}

#[cfg(not(unix))]
fn is_alive(_pid: i32) -> bool {
    true
}
