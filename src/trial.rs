//! Tries a check that is being saved on the newest conversations.

use memkit_core::{Entry, Env, Message, ToMessage, text};
use memkit_kit::WithNewChecks;
use memkit_pack::Project;
use memkit_recall::past::{self, Hit, Reach, Report};

/// A rule is a nuisance if it stops one turn in this many, and at least `MIN_NUISANCE_STOPS`.
const NUISANCE_ONE_IN: usize = 5;
const MIN_NUISANCE_STOPS: usize = 4;

/// The reply to a write, and then the trial of its new checks.
pub(crate) fn after_reply<T: ToMessage>(
    env: &Env,
    project: &Project,
    saved: &WithNewChecks<T>,
) -> Message {
    let mut reply = saved.to_message();
    reply.push(of(env, project, &saved.gained));
    reply
}

/// A line or two on what the checks that `entries` have gained would have stopped lately. Each
/// starts with a line end.
pub(crate) fn of(env: &Env, project: &Project, entries: &[Entry]) -> Message {
    let (mut reply, mut entries) = (Message::default(), entries.to_vec());
    if entries.is_empty() {
        return reply;
    }
    // What an entry's guard stops would hide that a new check misses the slip.
    for entry in &mut entries {
        entry.when.guard = None;
    }
    let reports = past::replay(env, project, &entries, Reach::Recent);
    for (entry, report) in entries.iter().zip(reports).filter(|(_, report)| report.turns > 0) {
        let subject = if entries.len() == 1 { "it".into() } else { entry.id.to_string() };
        let turns = text::count(report.turns, "recent turn");
        reply.push(format!("\nTried on {turns}, {subject} would have stopped "));
        reply.push(match report.hits.first() {
            None => "none. If one of them had the slip, it misses it.".to_owned(),
            Some(hit) => {
                format!("{}. The last, {}: {}.", report.hits.len(), when(hit), hit.evidence)
            }
        });
        if let Some(warning) = nuisance(&report) {
            reply.push(format!("\n{warning}"));
        }
    }
    reply
}

pub(crate) fn nuisance(report: &Report) -> Option<String> {
    let stopped = report.hits.len();
    (stopped >= MIN_NUISANCE_STOPS && stopped * NUISANCE_ONE_IN >= report.turns).then(|| {
        let percent = (stopped * 100 + report.turns / 2) / report.turns;
        format!("That is {percent}% of turns. Unless those were all slips, narrow it.")
    })
}

fn when(hit: &Hit) -> String {
    match (hit.turns_ago, hit.time) {
        (Some(0), _) => "in the latest turn".into(),
        (Some(turns), _) => format!("{} ago", text::count(turns, "turn")),
        (None, Some(time)) => format!("on {}", time.date()),
        (None, None) => "in another session".into(),
    }
}
