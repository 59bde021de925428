//! `memkit done`.

use anyhow::Result;
use memkit_kit::journal;

use crate::context::{self, Context, DryRun};

/// Tick an open item
#[derive(clap::Args)]
#[command(after_help = "Example:\n  memkit done \"VAT column\"")]
pub(crate) struct Args {
    /// Words that match only it, or path:line. With -, standard input
    #[arg(required = true)]
    id: Vec<String>,
    #[command(flatten)]
    dry_run: DryRun,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let id = context::text_or_stdin(self.id.join(" "))?;
        context.write(self.dry_run, |kit, draft| journal::done(kit, draft, &id))
    }
}
