//! `memkit tidy`.

use anyhow::Result;
use memkit_core::text::count;
use memkit_kit::tidy;

use crate::context::{Context, DryRun};
use crate::output::{self, Format};

/// Move what is finished or old to the archive, and list stale open items
#[derive(clap::Args)]
#[command(after_help = "Example:\n  memkit tidy --dry-run")]
pub(crate) struct Args {
    /// Move diary entries older than this. The last three always stay
    #[arg(long, default_value_t = 60, value_name = "N")]
    days: u32,
    /// Accepted for scripts: nothing is lost, so nothing is asked
    #[arg(long, short, hide = true)]
    yes: bool,
    #[command(flatten)]
    dry_run: DryRun,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let (tidied, changes) =
            context.edit(self.dry_run, |kit, draft| tidy::tidy(kit, draft, self.days))?;
        if self.format.json {
            return output::json(
                &serde_json::json!({"done_items": tidied.done_items, "superseded": tidied.superseded, "diary_entries": tidied.diary_entries, "stale": crate::json::entries(&tidied.stale)}),
            );
        }
        let moved = [
            (tidied.done_items, "done item"),
            (tidied.superseded, "superseded entry"),
            (tidied.diary_entries, "old diary entry"),
        ];
        match moved
            .into_iter()
            .filter(|kind| kind.0 > 0)
            .map(|(number, noun)| count(number, noun))
            .collect::<Vec<_>>()
            .join(", ")
        {
            _ if self.dry_run.dry_run => output::dry_run(&changes),
            moved if moved.is_empty() => output::line("Nothing to move."),
            moved => output::line(&format!(
                "Moved to {}: {moved}.",
                context.project.shown(&context.project.archive())
            )),
        }
        if !tidied.stale.is_empty() {
            output::line(
                "Stale open items; do them, give them a new date, or tick them with `memkit done`:",
            );
            tidied.stale.iter().for_each(output::heading);
        }
        Ok(())
    }
}
