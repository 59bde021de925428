//! `memkit tidy`.

use anyhow::Result;
use memkit_kit::ops::tidy::{self, Expired};
use memkit_pack::transaction::Applied;
use serde_json::json;

use crate::arguments::{DryRun, Format};
use crate::context::Context;
use crate::{json, output};

/// Move what is finished or old to the archive, and list stale open items
#[derive(clap::Args)]
#[command(after_help = "Example:\n  memkit tidy --dry-run")]
pub(crate) struct Args {
    /// Move diary entries older than this. The last three always stay
    #[arg(long, default_value_t = 60, value_name = "N")]
    days: u32,
    /// Move the notes that have expired too, rather than only list them
    #[arg(long, short)]
    yes: bool,
    #[command(flatten)]
    dry_run: DryRun,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let expired = if self.yes { Expired::Moved } else { Expired::Listed };
        let Applied { outcome: tidied, changes } = context
            .edit(self.dry_run, |kit, transaction| {
                tidy::tidy(kit, transaction, self.days, expired)
            })?;
        if self.format.json {
            return output::json(&json!({
                "done_items": tidied.done_items,
                "superseded": tidied.superseded,
                "diary_entries": tidied.diary_entries,
                "stale": json::entries(&tidied.stale),
                "expired": json::entries(&tidied.expired),
            }));
        }

        if self.dry_run.is_on() {
            output::dry_run(&changes);
        } else {
            output::line(&tidied.to_string());
        }
        let memkit = context.project.level().program();
        if expired == Expired::Listed && !tidied.expired.is_empty() {
            output::line(&format!(
                "Expired, and no longer recalled; archive them with `{memkit} tidy --yes`, or keep \
                one with `{memkit} edit ID --expires DATE`:"
            ));
            output::headings(&tidied.expired);
        }
        if !tidied.stale.is_empty() {
            output::line(&format!(
                "Stale open items; do them, give them a new date, or tick them with `{memkit} \
                done`:"
            ));
            output::headings(&tidied.stale);
        }
        Ok(())
    }
}
