//! `memkit log`.

use anyhow::Result;
use memkit_kit::ops::log;

use crate::arguments::{self, DryRun, Private};
use crate::context::Context;

/// Add a diary entry
#[derive(clap::Args)]
#[command(after_help = "Example:
  memkit log \"Moved the queue to Redis; retries still untested.\"")]
pub(crate) struct Args {
    /// The entry, or - for standard input
    #[arg(allow_hyphen_values = true)]
    text: String,
    #[command(flatten)]
    private: Private,
    #[command(flatten)]
    dry_run: DryRun,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let text = arguments::free_text(self.text)?;
        context.write(self.dry_run, |kit, transaction| {
            log::log(&kit.for_audience(self.private.into()), transaction, &text)
        })
    }
}
