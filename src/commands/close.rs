//! `memkit close`.

use std::io::IsTerminal;

use anyhow::Result;
use memkit_core::{Entry, text};
use memkit_kit::Actor;
use memkit_kit::ops::close::{self, Closer, Closing};

use crate::arguments::{self, Approval};
use crate::context::Context;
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
    /// A document with a heading for each part, or - for one on standard input
    #[arg(value_parser = document)]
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
        // An agent writes the list of finished items, and a ticked line doesn't show that a guard
        // ends.
        let context =
            &Context { actor: Actor::Agent, ..context.with_project(context.project.clone()) };
        let approval = self.approval;
        let closing = self.closing()?;
        let kit = context.kit();
        let closer = Closer::calling(&kit);
        let notes = contradiction_warning(&closing.touched_decisions(&kit));

        let approved = context.write_approved(approval, &notes, |kit, transaction| {
            close::close(kit, transaction, &closing, &closer)
        })?;
        if approved.is_some() {
            closer.record_close(&kit);
        }
        Ok(())
    }

    /// Parses the document. An option overrides the part with its name.
    fn closing(self) -> Result<Closing> {
        // A document that is piped in needs no `-`.
        let is_piped =
            self.summary.is_none() && self.next.is_none() && !std::io::stdin().is_terminal();
        let mut closing = match self.document.or(is_piped.then(|| arguments::STDIN.into())) {
            Some(document) => close::from_document(&arguments::text_or_stdin(document)?)?,
            None => Closing::default(),
        };

        closing.summary = arguments::optional_text(self.summary)?.or(closing.summary);
        closing.next = arguments::optional_text(self.next)?.or(closing.next);
        closing.state = arguments::optional_text(self.state)?.or(closing.state);
        Ok(closing)
    }
}

fn document(argument: &str) -> Result<String, &'static str> {
    if argument == arguments::STDIN || argument.contains('\n') {
        Ok(text::unix_lines(argument).into())
    } else {
        Err("a document has a line for each heading; for a summary alone, use --summary")
    }
}

fn contradiction_warning(touched: &[Entry]) -> String {
    if touched.is_empty() {
        return String::new();
    }
    let mut warning =
        "\nRecorded decisions that this touches; check that it doesn't contradict them:\n"
            .to_owned();
    for decision in touched {
        let headline = text::headline(decision.text(), 200);
        warning += &format!("  {} ({}): {headline}\n", decision.id, output::about(decision));
    }
    warning + "\n"
}
