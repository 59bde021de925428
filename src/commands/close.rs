//! `memkit close`.

use std::io::IsTerminal;

use anyhow::Result;
use memkit_core::text;
use memkit_kit::close::{self, Closing};

use crate::context::{self, Approval, Context};
use crate::output;

/// End a session: show the new handoff, and write it on approval
#[derive(clap::Args)]
#[command(after_help = "Examples:
  memkit close --summary \"Added the VAT column.\" --next \"Ask Sam to check the export.\"
  memkit close - --yes <<'EOF'
  ## Summary
  Added the VAT column.
  ## Next
  Ask Sam to check the export.
  ## Decisions
  - Round VAT per line. Why: the tax office does.
  ## Finished
  - VAT column
  EOF

The other headings are State, New items and Narrative.")]
pub(crate) struct Args {
    /// Read a document from standard input, with a heading for each part
    #[arg(value_name = "-", value_parser = ["-"], hide_possible_values = true)]
    document: Option<String>,
    /// What happened, in 5 lines at most
    #[arg(long, allow_hyphen_values = true)]
    summary: Option<String>,
    /// The one thing to do first
    #[arg(long, allow_hyphen_values = true)]
    next: Option<String>,
    /// Where the work stands, in under 15 lines [default: as it is]
    #[arg(long, allow_hyphen_values = true)]
    state: Option<String>,
    #[command(flatten)]
    approval: Approval,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let is_piped =
            self.summary.is_none() && self.next.is_none() && !std::io::stdin().is_terminal();
        let read = if self.document.is_some() || is_piped {
            Closing::from_document(&context::stdin()?)?
        } else {
            Closing::default()
        };
        let [summary, next, state] = [self.summary, self.next, self.state]
            .map(|part| part.map(context::text_or_stdin).transpose());
        let closing = Closing {
            summary: summary?.or(read.summary),
            next: next?.or(read.next),
            state: state?.or(read.state),
            ..read
        };
        let (kit, session) = (context.kit(), context.agent.shell_session(&context.env));
        let known = close::known_handoff(&kit, session.as_deref());
        let touched: String = closing
            .touched_decisions(&kit)
            .iter()
            .map(|entry| {
                format!(
                    "  {} ({}): {}\n",
                    entry.id.to_string(),
                    output::about(entry),
                    text::headline(entry.text(), 200)
                )
            })
            .collect();
        let notes = if touched.is_empty() {
            touched
        } else {
            format!(
                "\nRecorded decisions that this touches; check that it doesn't contradict them:\n{touched}\n"
            )
        };
        if context.write_approved(self.approval, &notes, |kit, draft| {
            close::close(kit, draft, &closing, known)
        })? {
            close::adopt_handoff(&kit, session.as_deref());
        }
        Ok(())
    }
}
