//! `memkit stats`.

use anyhow::Result;
use memkit_core::text::count;
use memkit_kit::reports::cost::{CHART_DAYS, Cost, Parts};
use memkit_kit::reports::learning_cost::LearningCost;
use memkit_kit::reports::stats::{self, RuleStops, Stats, ToldAgain};
use memkit_kit::reports::usage::Stops;

use super::doctor;
use crate::arguments::Format;
use crate::context::Context;
use crate::output::{self, BOLD, DIM, GOOD, PLAIN};

const BAR_WIDTH: usize = 30;
const MAX_NEVER_RECALLED: usize = 10;

/// Show what the hook recalled and stopped here, and what that and learning cost
#[derive(clap::Args)]
#[command(after_help = "Example:\n  memkit stats")]
pub(crate) struct Args {
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let stats = output::busy("Reading the notes", || {
            stats::stats(&context.kit(), &doctor::briefing(context))
        });
        if self.format.json {
            return output::json(&stats);
        }
        print_totals(&stats.cost);
        print_days(&stats.cost);
        print_stops(&stats.stops);
        print_notes(&stats);
        print_told_again(&stats.told_again);
        print_learning(&stats.learning);
        Ok(())
    }
}

fn print_totals(cost: &Cost) {
    doctor::print_start_cost(cost.start);
    let Some(since) = cost.since else { return output::line("The hook has not run here yet.") };
    let total = &cost.total;
    let Parts { loaded, briefings, recalls } = total.parts;
    output::line(&format!(
        "Since {since}, about {} in all: {loaded} loaded at starts, {briefings} in briefings, \
        {recalls} in recalls.",
        count(total.all_tokens, "token"),
    ));
    output::line(&format!(
        "Something came up on {} of {} ({}%), and on {}.",
        total.spoke,
        count(total.prompts, "prompt"),
        total.spoke * 100 / total.prompts.max(1),
        count(total.tool_calls, "tool call")
    ));
}

/// A bar for each day: a block for each prompt, or fewer where that would be too long.
fn print_days(cost: &Cost) {
    let days: Vec<_> =
        cost.by_day.iter().skip(cost.by_day.len().saturating_sub(CHART_DAYS)).collect();
    let Some(busiest) = days.iter().map(|(_, tally)| tally.prompts).max() else { return };
    let blocks = |prompts: usize| (prompts * BAR_WIDTH).div_ceil(busiest.max(BAR_WIDTH));

    output::line("");
    for (day, tally) in days {
        output::styled(&[
            (PLAIN, &format!("{day}  ")),
            (GOOD, &"█".repeat(blocks(tally.spoke))),
            (DIM, &"░".repeat(blocks(tally.prompts) - blocks(tally.spoke))),
            (PLAIN, &format!("  {} of {}", tally.spoke, tally.prompts)),
            (DIM, &format!(", {}", count(tally.all_tokens, "token"))),
        ]);
    }
}

fn print_stops(rules: &[RuleStops]) {
    if !rules.is_empty() {
        output::styled(&[(BOLD, "\nStopped  Changed  Sent again  Asked you  Rule")]);
    }
    for RuleStops { source, stops } in rules {
        let Stops { stopped, changed, sent_again, asked } = stops;
        output::line(&format!(
            "{stopped:>7}  {changed:>7}  {sent_again:>10}  {asked:>9}  {source}"
        ));
    }
}

fn print_notes(stats: &Stats) {
    if !stats.most_recalled.is_empty() {
        output::styled(&[(BOLD, "\nMost recalled")]);
    }
    for recalled in &stats.most_recalled {
        output::line(&format!("{:>5}  {}", recalled.count, recalled.source));
    }

    if !stats.never_recalled.is_empty() {
        output::styled(&[(BOLD, &format!("\nNever recalled: {}", stats.never_recalled.len()))]);
    }
    for note in stats.never_recalled.iter().take(MAX_NEVER_RECALLED) {
        output::line(&format!("       {note}"));
    }
}

fn print_told_again(rules: &[ToldAgain]) {
    if !rules.is_empty() {
        output::styled(&[(BOLD, "\nTold again, with no check")]);
    }
    for ToldAgain { id, title, told } in rules {
        output::line(&format!("{told:>5}  {title} [{id}]"));
    }
}

fn print_learning(cost: &LearningCost) {
    let Some(since) = cost.since else { return };
    output::styled(&[(BOLD, &format!("\nLearning since {since}"))]);
    output::line(&format!(
        "{}, of which {} failed, read {}. Notes: {} learned, {} tended; {} dropped.",
        count(cost.requests, "request"),
        cost.failures,
        count(cost.messages, "message"),
        cost.notes,
        cost.tended,
        count(cost.dropped, "item"),
    ));
    let each = cost.tokens_per_message.map(|tokens| format!("; {tokens} a message, tending aside"));
    let (input, output) = (cost.input_tokens, cost.output_tokens);
    output::line(&format!("{input} input and {output} output tokens{}.", each.unwrap_or_default()));
    if let Some(dollars) = cost.dollars {
        let priced = count(cost.priced_requests, "request");
        output::line(&format!("${dollars:.2}, as the client reported for {priced}."));
    }
    output::line(&format!(
        "Today, background passes have used {} of their {} tokens, in all projects.",
        cost.tokens_today, cost.daily_limit
    ));
}
