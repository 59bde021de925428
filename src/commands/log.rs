//! `memkit log`.

use anyhow::Result;
use memkit_kit::journal;

use crate::context::{self, Context, DryRun};

/// Add a diary entry
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  memkit log \"Moved the queue to Redis; retries still untested.\""
)]
pub(crate) struct Args {
    /// The entry, or - for standard input
    #[arg(allow_hyphen_values = true)]
    text: String,
    #[command(flatten)]
    dry_run: DryRun,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let text = context::free_text(self.text)?;
        context.write(self.dry_run, |kit, draft| journal::log(kit, draft, &text))
    }
}
