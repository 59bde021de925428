//! Chooses the sessions for a replay, and how much of each is read.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, SyncSender};
use std::thread;

use memkit_agent::transcript::{Timeline, Transcript};
use memkit_core::config::Config;
use memkit_core::{Entry, Env};
use memkit_pack::Project;
use memkit_rules::Checks;

use super::replay::Replay;
use super::report::Report;
use super::trees::Trees;

/// About 50 ms of work. With a limit in time, one check would give different answers.
const RECENT_BYTES: u64 = 10 << 20;
/// Opening a session costs about as much as reading this much of it.
const OPENING_BYTES: u64 = 64 << 10;
const SESSIONS_READ_AHEAD: usize = 2;

struct Session {
    transcript: Transcript,
    launch: PathBuf,
    timeline: Timeline,
}

/// How far back a replay goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    All,
    /// As far as can be read without a wait.
    Recent,
}

/// What each of `entries` would have stopped in the conversations of `project`.
pub fn replay(env: &Env, project: &Project, entries: &[Entry], reach: Reach) -> Vec<Report> {
    let checks: Vec<Checks> = entries.iter().map(|entry| Checks::new(&entry.when.checks)).collect();
    let mut reports: Vec<Report> = entries.iter().map(|_| Report::default()).collect();
    let mut trees = Trees::new(env, project);
    let mut counted = HashSet::new();

    // Reading and matching take about as long as each other, so they run side by side.
    thread::scope(|scope| {
        let (sender, sessions) = mpsc::sync_channel(SESSIONS_READ_AHEAD);
        let (transcripts, root) = (newest_first(env, project, reach), project.working_root());
        let config = &project.config;
        scope.spawn(move || read_sessions(transcripts, config, &root, reach, &sender));
        for Session { transcript, launch, timeline } in sessions {
            let place = trees.of_session(launch, &timeline);
            for ((entry, checks), report) in entries.iter().zip(&checks).zip(&mut reports) {
                let replay = Replay::new(entry, checks, &transcript, &place);
                report.add(replay.run(&timeline, &counted));
            }
            counted.extend(timeline.events.iter().filter_map(|event| event.key));
        }
    });
    for report in &mut reports {
        report.hits.sort_by_key(|hit| Reverse((hit.turns_ago.is_some(), hit.time)));
    }
    reports
}

/// A session that doesn't say where it was launched is taken to have been at `root`.
fn read_sessions(
    transcripts: Vec<Transcript>,
    config: &Config,
    root: &Path,
    reach: Reach,
    sender: &SyncSender<Session>,
) {
    let mut room = if reach == Reach::All { u64::MAX } else { RECENT_BYTES };
    for transcript in transcripts {
        let launch = transcript.format.launch_folder(&transcript.path);
        let launch = launch.unwrap_or_else(|| root.to_owned());
        if config.is_off_in(&launch) {
            continue;
        }
        let timeline = Timeline::read(&transcript, room);
        room = room.saturating_sub(timeline.bytes + OPENING_BYTES);
        if sender.send(Session { transcript, launch, timeline }).is_err() || room < OPENING_BYTES {
            return;
        }
    }
}

/// The session in whose shell this runs is first, even if another was written to since.
fn newest_first(env: &Env, project: &Project, reach: Reach) -> Vec<Transcript> {
    let mut transcripts = match reach {
        Reach::All => memkit_store::project_transcripts(env, project),
        Reach::Recent => memkit_store::transcripts_within_deadline(env, project),
    };
    let running = memkit_agent::shell_session(env);
    transcripts.sort_by_key(|file| (running.as_ref() == Some(&file.id), file.modified()));
    transcripts.reverse();
    transcripts
}
