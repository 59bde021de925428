//! `memkit doctor`.

use anyhow::Result;
use memkit_core::text;
use memkit_kit::doctor::{self, Report};
use memkit_store::state::{activity, session::Session};
use memkit_store::{Scope, Store};

use crate::context::{Context, DryRun};
use crate::output::{self, BOLD, DIM, Format, PLAIN};

/// Of one kind of finding, the report shows this many.
const SHOWN_OF_A_KIND: usize = 5;

/// Check the installation and the pack. Exit status 1 if something is found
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

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        if self.fix {
            let ((), changes) = context.edit(self.dry_run, doctor::fix)?;
            if !self.dry_run.dry_run {
                activity::clear_faults(&context.env);
                memkit_store::clean_up(&context.env);
            }
            match (self.format.json, self.dry_run.dry_run) {
                (true, _) => {}
                (false, true) => output::dry_run(&changes),
                (false, false) => output::changes(&changes),
            }
        }
        let start = memkit_agent::Event::new(
            memkit_agent::EventKind::Start(memkit_agent::StartCause::Resume),
            context.project.root.clone(),
        );
        let report = output::busy("Checking", || {
            let briefing = Store::with(&context.env, &context.project, Scope::Live, |store| {
                memkit_recall::decide(store, &Session::default(), context.agent, &start).answer
            });
            doctor::examine(&context.kit(), &context.hook()?, &briefing.context.unwrap_or_default())
        })?;
        if self.format.json {
            output::json(&report)?
        } else {
            self.print(&report)
        }
        if report.findings.is_empty() { Ok(()) } else { Err(output::Findings.into()) }
    }

    fn print(&self, report: &Report) {
        let mut findings: Vec<_> = report.findings.iter().collect();
        findings.sort_by_key(|finding| {
            report.findings.iter().position(|first| first.check == finding.check)
        });
        for kind in findings.chunk_by(|one, other| one.check == other.check) {
            let shown = if self.all { kind.len() } else { kind.len().min(SHOWN_OF_A_KIND) };
            for finding in &kind[..shown] {
                output::styled(&[
                    (BOLD, &format!("{}:{}: ", finding.file, finding.line)),
                    (PLAIN, &finding.message),
                    (DIM, &format!("; {}", finding.remedy)),
                ]);
            }
            if shown < kind.len() {
                output::styled(&[(
                    DIM,
                    &format!("  and {} more of this kind; --all lists them", kind.len() - shown),
                )]);
            }
        }
        report.remarks.iter().for_each(|remark| output::line(&format!("Note: {remark}")));
        output::line(&format!(
            "The pack costs about {} tokens at every start.",
            report.start_tokens
        ));
        output::line(&match (
            findings.len(),
            findings.iter().filter(|finding| finding.fixable).count(),
        ) {
            (0, _) => "All is well.".into(),
            (all, 0) => format!("{}.", text::count(all, "finding")),
            (all, fixable) => {
                format!("{}; `memkit doctor --fix` mends {fixable}.", text::count(all, "finding"))
            }
        });
    }
}
