//! `memkit doctor`.

use std::fmt;
use std::time::Duration;

use anyhow::Result;
use memkit_agent::{Event, EventKind, StartCause};
use memkit_core::text;
use memkit_kit::doctor::{self, Finding, Report};
use memkit_kit::learning::WaitingNote;
use memkit_kit::reports::cost::StartCost;
use memkit_pack::transaction::Mandate;
use memkit_store::state::activity;
use memkit_store::{Scope, Store};

use crate::arguments::{DryRun, Format};
use crate::context::Context;
use crate::output::{self, BOLD, DIM, PLAIN};

/// Without `--all`, the report shows this many findings of each check.
const MAX_SHOWN_PER_CHECK: usize = 5;

/// Check the installation and the memory. Exit status 1 if something is found
#[derive(clap::Args)]
#[command(after_help = "Example:\n  memkit doctor --fix --dry-run")]
pub(crate) struct Args {
    /// Mend what is safe: the index, and the log of faults
    #[arg(long)]
    fix: bool,
    /// Show every finding, not just the first few of each kind
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    dry_run: DryRun,
    #[command(flatten)]
    format: Format,
}

/// The error that makes `doctor` exit with 1. `main` prints nothing more for it.
#[derive(Debug)]
pub(crate) struct Findings;

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        if context.project.pack().is_none() {
            for related in
                context.project.own_folder.iter().flat_map(|own| own.related(&context.env))
            {
                output::warn(&related.problem().to_string());
            }
        }
        if self.fix {
            self.apply_fixes(context)?;
        }
        let report = output::busy("Checking", || examine(context))?;

        if self.format.json {
            output::json(&report)?;
        } else {
            self.print(&report, context.project.level().program());
        }
        if report.findings.is_empty() { Ok(()) } else { Err(Findings.into()) }
    }

    fn apply_fixes(&self, context: &Context) -> Result<()> {
        let context = context.mended(self.dry_run, Mandate::Anything)?;
        let changes = context.edit(self.dry_run, doctor::fix)?.changes;
        if !self.dry_run.is_on() {
            activity::clear_faults(&context.env);
            memkit_store::clean_up(&context.env, Duration::from_secs(60));
        }

        if self.format.json {
            return Ok(());
        }
        if self.dry_run.is_on() {
            output::dry_run(&changes);
        } else {
            output::changes(&changes);
        }
        Ok(())
    }

    fn print(&self, report: &Report, memkit: &str) {
        // By kind, with the kinds in the order of their first finding.
        let mut findings: Vec<&Finding> = report.findings.iter().collect();
        findings.sort_by_cached_key(|finding| {
            report.findings.iter().position(|first| first.check == finding.check)
        });
        for kind in findings.chunk_by(|one, other| one.check == other.check) {
            print_kind(kind, if self.all { kind.len() } else { MAX_SHOWN_PER_CHECK });
        }

        if !report.suggestions.is_empty() {
            output::line("Suggestions, which you may leave:");
            let suggestions = Vec::from_iter(&report.suggestions);
            print_kind(&suggestions, if self.all { usize::MAX } else { MAX_SHOWN_PER_CHECK });
        }
        for note in &report.needs_yes {
            print_waiting(note);
        }
        for remark in &report.remarks {
            output::line(&format!("Note: {remark}"));
        }
        print_start_cost(report.start);
        output::line(&summary(&report.findings, memkit));
    }
}

pub(super) fn examine(context: &Context) -> Result<Report> {
    doctor::examine(&context.kit(), &context.programs()?, &briefing(context))
}

/// The briefing that a session would start with. A resumed session is simulated, so that a one-off
/// report of lost work doesn't count as a cost of every start.
pub(super) fn briefing(context: &Context) -> String {
    let event = Event::new(EventKind::Start(StartCause::Resume), context.project.root.clone());
    let answer = Store::with(&context.env, &context.project, Scope::Live, |store| {
        memkit_recall::preview(store, context.agent, &event)
    });
    answer.context.unwrap_or_default()
}

pub(super) fn print_start_cost(cost: StartCost) {
    output::line(&format!("The memory costs about {} tokens at every start.", cost.start_tokens));
}

fn print_kind(findings: &[&Finding], limit: usize) {
    for finding in findings.iter().take(limit) {
        output::styled(&[
            (BOLD, &format!("{}:{}: ", finding.file, finding.line)),
            (PLAIN, &finding.message),
            (DIM, &format!("; {}", finding.remedy)),
        ]);
    }
    if findings.len() > limit {
        let more = findings.len() - limit;
        output::styled(&[(DIM, &format!("  and {more} more of this kind; --all lists them"))]);
    }
}

fn print_waiting(note: &WaitingNote) {
    output::styled(&[(BOLD, "Waits for your yes: "), (PLAIN, &note.title)]);
    for detail in note.details() {
        output::line(&format!("  {detail}"));
    }
    output::styled(&[(DIM, &format!("  `{}`, or `{}`", note.accept, note.forget))]);
}

fn summary(findings: &[Finding], memkit: &str) -> String {
    let all = text::count(findings.len(), "finding");
    match findings.iter().filter(|finding| finding.fixable).count() {
        _ if findings.is_empty() => "All is well.".into(),
        0 => format!("{all}."),
        fixable => format!("{all}; `{memkit} doctor --fix` mends {fixable}."),
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("there are findings")
    }
}

impl std::error::Error for Findings {}
