//! `memkit done`.

use anyhow::Result;
use memkit_core::Selector;
use memkit_kit::ops::done;

use crate::arguments::{self, DryRun};
use crate::context::Context;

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
        let item = Selector::new(&arguments::text_or_stdin(self.id.join(" "))?);
        context.write(self.dry_run, |kit, transaction| done::done(kit, transaction, &item))
    }
}
