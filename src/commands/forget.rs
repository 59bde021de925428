//! `memkit forget`.

use std::cell::RefCell;

use anyhow::Result;
use memkit_core::Selector;
use memkit_kit::Kit;
use memkit_kit::ops::{Guards, forget, purge};
use memkit_pack::transaction::Transaction;

use crate::arguments::Approval;
use crate::context::{Approved, Context};

const WARNING: &str = "A purge can't be undone, and git's history may still have the text.\n";

/// Move an entry to the archive, so that it is no longer recalled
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
                forget::forget(kit, transaction, &selector, Guards::MayChange)
            });
        }

        let latest = RefCell::new(None);
        let is_asked = !self.approval.yes || self.approval.dry_run.is_on();
        let operation = |kit: &Kit, transaction: &mut Transaction| {
            let purged = purge::purge(kit, transaction, &selector)?;
            latest.replace(Some(purged.clone()));
            Ok(purged)
        };
        // Once it is approved, the text isn't printed again.
        let approved = if is_asked {
            context.write_approved(self.approval, WARNING, operation)?
        } else {
            context.write(self.approval.dry_run, operation)?;
            Approved::Written
        };
        if let (Approved::Written, Some(purged)) = (approved, latest.take()) {
            purge::erase_traces(&context.kit(), &purged);
        }
        Ok(())
    }
}
