//! `memkit uninstall`.

use anyhow::Result;
use memkit_kit::setup;

use crate::context::{Context, DryRun};
use crate::output;

/// Take out the hook, the snippet and the skills. The memory stays
#[derive(clap::Args)]
#[command(after_help = "Example:\n  memkit uninstall --dry-run")]
pub(crate) struct Args {
    #[command(flatten)]
    dry_run: DryRun,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let ((), changes) = context.edit(self.dry_run, setup::uninstall)?;
        if self.dry_run.dry_run {
            output::dry_run(&changes);
            return Ok(());
        }
        setup::forget(&context.kit());
        output::line(if changes.is_empty() {
            "Nothing to take out."
        } else {
            "Took memkit out. The memory files stay."
        });
        output::changes(&changes);
        Ok(())
    }
}
