//! `memkit stats`.

use anyhow::Result;
use memkit_core::text::count;

use crate::context::Context;
use crate::output::{self, BOLD, DIM, Format, GOOD, PLAIN};

const DAYS: usize = 14;
const BAR: usize = 30;
const NEVER_SHOWN: usize = 10;

/// Show what the hook recalled here, and what that cost
#[derive(clap::Args)]
#[command(after_help = "Example:\n  memkit stats")]
pub(crate) struct Args {
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let stats = output::busy("Reading the notes", || memkit_kit::stats::stats(&context.kit()));
        if self.format.json {
            return output::json(&stats);
        }
        let total = &stats.total;
        output::line(&format!(
            "{} seen; the hook spoke on {} ({}%).",
            count(total.prompts, "prompt"),
            total.spoke,
            total.spoke * 100 / total.prompts.max(1)
        ));
        output::line(&format!(
            "About {} tokens added, counting {} and {}.",
            total.tokens,
            count(stats.briefings, "briefing"),
            count(stats.tool_calls, "tool call")
        ));
        let days: Vec<_> =
            stats.by_day.iter().skip(stats.by_day.len().saturating_sub(DAYS)).collect();
        let busiest = days.iter().map(|day| day.1.prompts).max().unwrap_or(0).max(BAR);
        output::text(if days.is_empty() { "" } else { "\n" });
        for (day, tally) in days {
            let [spoke, all] =
                [tally.spoke, tally.prompts].map(|number| (number * BAR).div_ceil(busiest));
            output::styled(&[
                (PLAIN, &format!("{day}  ")),
                (GOOD, &"█".repeat(spoke)),
                (DIM, &"░".repeat(all - spoke)),
                (PLAIN, &format!("  {} of {}", tally.spoke, tally.prompts)),
            ]);
        }
        if !stats.most_recalled.is_empty() {
            output::styled(&[(BOLD, "\nMost recalled")]);
            stats.most_recalled.iter().for_each(|recalled| {
                output::line(&format!("{:>5}  {}", recalled.count, recalled.source))
            });
        }
        if !stats.never_recalled.is_empty() {
            output::styled(&[(BOLD, &format!("\nNever recalled: {}", stats.never_recalled.len()))]);
            stats
                .never_recalled
                .iter()
                .take(NEVER_SHOWN)
                .for_each(|source| output::line(&format!("       {source}")));
        }
        Ok(())
    }
}
