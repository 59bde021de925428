//! Says what a rule would have stopped in past conversations, for `why --past`.

use anyhow::{Result, bail};
use memkit_core::{Check, Entry, Selector, text};
use memkit_recall::past::{self, Hit, Reach, Report};
use serde_json::{Value, json};

use crate::arguments::Format;
use crate::context::Context;
use crate::lookup;
use crate::output::{self, BOLD, DIM, PLAIN};
use crate::trial::nuisance;

const HITS_PRINTED: usize = 5;
const HITS_IN_JSON: usize = 50;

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
