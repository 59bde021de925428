//! Chooses the sessions for a replay, and how much of each is read.

use std::cmp::Reverse;
use std::collections::HashSet;

use memkit_agent::transcript::{Timeline, Transcript};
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
    let mut room = if reach == Reach::All { u64::MAX } else { RECENT_BYTES };

    for transcript in newest_first(env, project, reach) {
        if room < OPENING_BYTES {
            break;
        }
        let launch = transcript.format.launch_folder(&transcript.path);
        let launch = launch.unwrap_or_else(|| project.working_root());
        if project.config.is_off_in(&launch) {
            continue;
        }
        let timeline = Timeline::read(&transcript, room);
        room = room.saturating_sub(timeline.bytes + OPENING_BYTES);

        let place = trees.of_session(launch, &timeline);
        for ((entry, checks), report) in entries.iter().zip(&checks).zip(&mut reports) {
            let replay = Replay::new(entry, checks, &transcript, &place);
            report.add(replay.run(&timeline, &counted));
        }
        counted.extend(timeline.events.iter().filter_map(|event| event.key));
    }
    for report in &mut reports {
        report.hits.sort_by_key(|hit| Reverse((hit.turns_ago.is_some(), hit.time)));
    }
    reports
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
