//! Says what a rule would have stopped in past conversations: for `why --past`, and on saving.

use anyhow::{Result, bail};
use memkit_core::{Check, Entry, Message, Selector, ToMessage, text};
use memkit_kit::WithNewChecks;
use memkit_recall::past::{self, Hit, Reach, Report};
use serde_json::{Value, json};

use crate::arguments::Format;
use crate::context::Context;
use crate::lookup;
use crate::output::{self, BOLD, DIM, PLAIN};

const HITS_PRINTED: usize = 5;
const HITS_IN_JSON: usize = 50;
/// A rule is a nuisance if it stops one turn in this many, and at least `MIN_NUISANCE_STOPS`.
const NUISANCE_ONE_IN: usize = 5;
const MIN_NUISANCE_STOPS: usize = 4;

/// `memkit why --past`.
pub(crate) fn print(context: &Context, selector: &Selector, format: Format) -> Result<()> {
    context.require_transcripts()?;
    let entry = lookup::entry(context, selector)?;
    check_can_stop(context, &entry)?;

    let mut reports = output::busy("Reading the conversations", || {
        past::replay(&context.env, &context.project, std::slice::from_ref(&entry), Reach::All)
    });
    let report = reports.pop().unwrap_or_default();
    if format.json {
        return output::json(&report_json(&entry, &report));
    }
    if report.turns == 0 {
        output::line(&format!("There is no conversation yet to try {} on.", entry.id));
        return Ok(());
    }

    output::styled(&[(BOLD, &entry.id.to_string()), (PLAIN, &share(&report))]);
    for Hit { time, source, evidence, .. } in report.hits.iter().take(HITS_PRINTED) {
        let time = time.map_or(String::new(), |time| time.format("%Y-%m-%d %H:%M").to_string());
        output::styled(&[(PLAIN, &format!("{time:<16}  ")), (DIM, source)]);
        output::line(&format!("  {evidence}"));
    }
    if let Some(warning) = nuisance(&report) {
        output::line(&warning);
    }
    Ok(())
}

/// The reply to a write, with a line or two on what its new checks would have stopped lately.
pub(crate) fn with_trial<T: ToMessage>(context: &Context, saved: &WithNewChecks<T>) -> Message {
    let (mut reply, mut entries) = (saved.to_message(), saved.gained.clone());
    if entries.is_empty() {
        return reply;
    }
    // What an entry's guard stops would hide that a new check misses the slip.
    for entry in &mut entries {
        entry.when.guard = None;
    }
    let reports = past::replay(&context.env, &context.project, &entries, Reach::Recent);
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

/// Fails if there is nothing to try, and warns of what the hook would not act on.
fn check_can_stop(context: &Context, entry: &Entry) -> Result<()> {
    let (id, memkit) = (&entry.id, context.project.level().program());
    if !entry.when.can_stop() {
        bail!(
            "{id} has no check and no guard, so it stops nothing; \
            `{memkit} edit {} --check CHECK…` adds a check",
            entry.short_id()
        );
    }
    for fault in entry.when.faults() {
        output::warn(&format!("{id}: {}; {}", fault.message, fault.remedy));
    }
    if entry.when.guard.is_none() && !entry.when.checks.iter().any(Check::can_fire) {
        bail!("no check of {id} can match, so there is nothing to try until one is mended");
    }
    if !entry.is_in_force() || entry.is_expired(context.env.today()) {
        output::warn(&format!("{id} is not in force, so it stops nothing now"));
    }
    Ok(())
}

fn share(report: &Report) -> String {
    let turns = text::count(report.turns, "turn");
    let sessions = text::count(report.sessions, "session");
    match report.hits.len() {
        0 => format!(" would have stopped nothing in {turns} of {sessions}."),
        stopped => format!(
            " would have stopped {stopped} of {turns}, in {} of {sessions}. The latest:",
            report.stopped_sessions
        ),
    }
}

fn nuisance(report: &Report) -> Option<String> {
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

fn report_json(entry: &Entry, report: &Report) -> Value {
    let hit = |hit: &Hit| json!({"time": hit.time, "source": hit.source, "matched": hit.evidence});
    json!({
        "id": entry.id.to_string(),
        "sessions": report.sessions,
        "turns": report.turns,
        "calls": report.calls,
        "stopped_sessions": report.stopped_sessions,
        "stopped_turns": report.hits.len(),
        "hits": Vec::from_iter(report.hits.iter().take(HITS_IN_JSON).map(hit)),
    })
}
