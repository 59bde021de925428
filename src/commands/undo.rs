//! `memkit undo`.

use anyhow::Result;
use memkit_core::text;
use memkit_kit::ops::undo;
use memkit_kit::setup;
use memkit_pack::transaction::{Applied, History, Mandate, Operation};
use serde_json::{Value, json};

use crate::arguments::DryRun;
use crate::context::Context;
use crate::output::{self, BOLD, DIM, PLAIN};

/// The list shows this many changes, and names this many files of each.
const MAX_CHANGES: usize = 30;
const MAX_FILES: usize = 3;

/// Take back the last change that memkit made. Again, it goes further back
#[derive(clap::Args)]
#[command(after_help = "Examples:
  memkit undo
  memkit undo --list
  memkit undo 12
An undo is a change too: to bring something back, undo that by its number.
What was learned in the background is taken back only by its number.")]
pub(crate) struct Args {
    /// The change, by its number in --list [default: the latest that is no undo]
    #[arg(value_name = "N", conflicts_with = "list")]
    number: Option<u64>,
    /// Show the recent changes, the newest first
    #[arg(long)]
    list: bool,
    /// With --list, print all that the journal has, as JSON
    #[arg(long, requires = "list")]
    json: bool,
    #[command(flatten)]
    dry_run: DryRun,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        if self.list {
            let history = undo::history(&context.kit());
            if self.json {
                return output::json(&history_json(&history));
            }
            print_history(&history);
            return Ok(());
        }

        // An interrupted change is the latest one, so a bare `undo` rolls it back.
        let is_bare = self.number.is_none() && !self.dry_run.is_on();
        if is_bare && context.kit().roll_back_unfinished(Mandate::SetUp)? {
            output::line("Took back the change that was cut short.");
            return Ok(());
        }

        let Applied { outcome, changes } = context.edit(self.dry_run, |kit, transaction| {
            undo::undo(kit, transaction, self.number, &setup::needed_elsewhere(kit))
        })?;
        if self.dry_run.is_on() {
            output::dry_run(&changes);
        } else {
            setup::update_receipt(&context.kit(), &changes);
            output::line(&outcome);
            output::changes(&changes);
        }
        Ok(())
    }
}

fn print_history(history: &History) {
    if history.operations.is_empty() {
        output::line("No changes yet.");
    }
    for operation in history.operations.iter().take(MAX_CHANGES) {
        let undone = if history.is_undone(operation) { "undone; " } else { "" };
        let background = if operation.is_background { "background; " } else { "" };
        let time = operation.time.format("%Y-%m-%d %H:%M");
        output::styled(&[
            (BOLD, &format!("{:<3}", operation.number)),
            (PLAIN, &format!(" {time}  {}  ", operation.description)),
            (DIM, &format!("({undone}{background}{})", files(operation))),
        ]);
    }
    if let Some(older @ 1..) = history.operations.len().checked_sub(MAX_CHANGES) {
        output::line(&format!("and {}; --json lists them", text::count(older, "older change")));
    }
}

fn files(operation: &Operation) -> String {
    match operation.files() {
        _ if operation.is_erasure => "can't be undone".to_owned(),
        few if (1..=MAX_FILES).contains(&few.len()) => few.join(", "),
        many => text::count(many.len(), "file"),
    }
}

fn history_json(history: &History) -> Value {
    let operation_json = |operation: &Operation| {
        json!({
            "number": operation.number,
            "time": operation.time,
            "description": operation.description,
            "files": operation.files(),
            "undone": history.is_undone(operation),
            "background": operation.is_background,
        })
    };
    history.operations.iter().map(operation_json).collect()
}
