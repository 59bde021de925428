//! `memkit forget`.

use anyhow::Result;
use memkit_core::Selector;
use memkit_kit::Kit;
use memkit_kit::ops::{forget, purge};
use memkit_pack::transaction::Transaction;

use crate::arguments::Approval;
use crate::context::Context;
use crate::output;

const PURGE_WARNING: &str = "A purge can't be undone, and git's history may still have the text.\n";

/// Drop a note, or anything else that was saved. A copy is archived
#[derive(clap::Args)]
#[command(after_help = "Examples:
  memkit forget memory/use-yarn.md
  memkit forget \"the client's address\" --purge --yes")]
pub(crate) struct Args {
    /// A path, path:line, or words that match just one entry
    #[arg(required = true)]
    id: Vec<String>,
    /// Erase it instead, from the archive, the cache and the undo journal too. It asks first
    #[arg(long)]
    purge: bool,
    #[command(flatten)]
    approval: Approval,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let selector = Selector::new(&self.id.join(" "));
        if !self.purge {
            return context.write(self.approval.dry_run, |kit, transaction| {
                forget::forget(kit, transaction, &selector)
            });
        }

        let operation =
            |kit: &Kit, transaction: &mut Transaction| purge::purge(kit, transaction, &selector);
        // With `--yes` no diff is shown, since that would print the text to be erased.
        let purged = if self.approval.is_given() {
            let purged = context.edit(self.approval.dry_run, operation)?.outcome;
            output::line(&purged.to_string());
            Some(purged)
        } else {
            context.write_approved(self.approval, PURGE_WARNING, operation)?
        };
        if let Some(purged) = purged {
            output::line(&purge::erase_traces(&context.kit(), &purged)?);
        }
        Ok(())
    }
}
