//! A command's output gets the notes whose keywords it holds, or that quote a part of it.
//!
//! Only literal matches count. Ranked like a prompt, most failures would bring some note, and few
//! have one.

use std::cell::LazyCell;

use memkit_agent::{Action, ToolResult};
use memkit_core::{Entry, ListKey, text};
use memkit_rank::condition::Wording;
use memkit_rules::shell::Commands;
use memkit_store::{Focus, Quoting, Store};

use super::tool;
use crate::answer::Answer;
use crate::candidates::ranked;
use crate::delivery::Delivery;
use crate::exchange::Exchange;
use crate::pick::{self, Pick, Reason};
use crate::step::{self, Detail, StepMaker};

const BUDGET: usize = 1600;
/// Only this much of each end of the output is read.
const END_BYTES: usize = 32 << 10;
/// Signs that a command reads a log, which is a record of what happened.
const LOGS: [&str; 3] = [".log", ".out", "/tmp/"];
const MAX_QUOTING: usize = 2;
/// An output with this much of a note's opening is that note, printed.
const OPENING_UNITS: usize = 80;

pub(crate) fn answer<'a>(exchange: &mut Exchange<'a>, result: &'a ToolResult) -> Answer {
    // A client that takes no context before a call gets that call's notes now.
    let maker = StepMaker::for_now(exchange.store.env, exchange.store.project);
    let step = (!exchange.capabilities.has_context_before_calls)
        .then(|| step::of_call(exchange, &maker, &result.call, Detail::Triggers));
    let rewound_prompt = exchange.rewound_prompt;
    let mut delivery = exchange.delivery_at_call(BUDGET);
    if let Some(step) = &step {
        tool::offer_afterwards(&mut delivery, step);
    }
    if let [Action::Run(command)] = &result.call.actions[..] {
        offer(&mut delivery, command, &result.output);
    }
    ranked::offer_again(&mut delivery, rewound_prompt);
    delivery.finish()
}

fn offer(delivery: &mut Delivery, command: &str, output: &str) {
    let store = delivery.store;
    let output = anstream::adapter::strip_str(&text::without_middle(output, END_BYTES)).to_string();

    let mut picks = by_keyword(store, &output);
    let quoting = store.quoting(&output).into_iter().take(MAX_QUOTING);
    for Quoting { entry, quote } in quoting {
        if !pick::has_copy(&picks, &entry) {
            picks.push(Pick::new(entry, Reason::Quotes(quote)));
        }
    }
    picks.retain(|pick| !is_printed(&pick.entry, &output));
    if picks.is_empty() || only_prints_files(command) {
        return;
    }

    let focus = Focus::on(&picks.iter().filter_map(matched).collect::<Vec<_>>().join("\n"));
    delivery.offer(picks, &focus);
}

/// Whether the command only prints what stands in files, so that nothing has happened to the agent.
/// In `make 2>&1 | grep error`, something has.
fn only_prints_files(command: &str) -> bool {
    Commands::parse(command).is_read_only() && !LOGS.iter().any(|mark| command.contains(mark))
}

fn by_keyword(store: &Store, output: &str) -> Vec<Pick> {
    let wording = LazyCell::new(|| Wording::new(output));
    Pick::of_fired(store.triggered(|triggers| {
        let keyword = triggers[ListKey::Keywords].iter().find(|keyword| wording.says(keyword))?;
        Some(Reason::Keyword(keyword.clone()))
    }))
}

fn matched(pick: &Pick) -> Option<&str> {
    match &pick.reason {
        Reason::Keyword(words) | Reason::Quotes(words) => Some(words),
        _ => None,
    }
}

/// Whether the output has the whole of a short note, or all the first lines of a long one.
fn is_printed(note: &Entry, output: &str) -> bool {
    let opening = text::truncate(note.text(), OPENING_UNITS);
    opening.trim_end_matches('…').lines().all(|line| output.contains(line.trim()))
}
