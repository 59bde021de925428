//! Tells whether a session is still running.

use std::path::Path;
use std::time::Duration;

use memkit_core::{Env, disk};
use serde::Deserialize;

use super::folders;
use super::record::ClaudeRecord;
use crate::transcript::{Transcript, reader};

/// Where the client keeps no list of its sessions, one that wrote this recently counts as running.
const RECENT: Duration = Duration::from_secs(10 * 60);
const LISTING_BYTES: u64 = 1 << 20;
const TAIL_BYTES: u64 = 64 << 10;

/// The client lists each running session in a file named for its process.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SessionListing {
    pid: i32,
    session_id: String,
}

pub(super) fn is_running(env: &Env, transcript: &Transcript) -> bool {
    let Ok(files) = std::fs::read_dir(folders::home(env).join("sessions")) else {
        let is_recent = transcript.modified().elapsed().map_or(true, |age| age < RECENT);
        return is_recent && !has_exit_record(&transcript.path);
    };

    let mut listings = files.flatten().filter_map(|file| listing(&file.path()));
    listings.any(|listing| listing.session_id == transcript.id && is_alive(listing.pid))
}

fn listing(file: &Path) -> Option<SessionListing> {
    if file.extension()? != "json" {
        return None;
    }
    serde_json::from_slice(&disk::read_bytes(file, LISTING_BYTES).ok()?).ok()
}

/// Whether the transcript ends with the record that the client writes as it exits.
fn has_exit_record(transcript: &Path) -> bool {
    let mut is_exit = false;
    reader::last_lines(transcript, TAIL_BYTES, |line| {
        is_exit = ClaudeRecord::parse(line).is_some_and(|record| record.kind == "cost-state");
    });
    is_exit
}

/// Whether the process exists. A killed client leaves its listing behind.
#[cfg(unix)]
fn is_alive(pid: i32) -> bool {
    use rustix::process::{Pid, test_kill_process};

    let Some(pid) = Pid::from_raw(pid.max(0)) else { return false };
    test_kill_process(pid) != Err(rustix::io::Errno::SRCH)
}

#[cfg(not(unix))]
fn is_alive(pid: i32) -> bool {
    let mut tasklist = std::process::Command::new("tasklist");
    let listed = tasklist.args(["/NH", "/FO", "CSV", "/FI", &format!("PID eq {pid}")]).output();
    listed.map_or(true, |listed| disk::decode(&listed.stdout).contains(&format!("\"{pid}\"")))
}
