//! A tool call gets the entries whose `paths` or `commands` match it, and a note that names its
//! file or its command. A guard may stop it instead.

use std::cmp::Reverse;

use memkit_agent::{ToolCall, Verdict};
use memkit_core::text;
use memkit_rules::{Match, Step};
use memkit_store::{Focus, Store};

use crate::answer::Answer;
use crate::candidates::{naming, ranked};
use crate::delivery::Delivery;
use crate::exchange::Exchange;
use crate::guards::{self, Ruling};
use crate::loaded::Loaded;
use crate::pick::{Pick, Reason};
use crate::render::Budget;
use crate::{reminders, step};

const BUDGET: usize = 1200;

pub(crate) fn answer<'a>(exchange: &mut Exchange<'a>, call: &'a ToolCall) -> Answer {
    let Exchange { store, rewound_prompt, .. } = *exchange;
    let step = step::of_call(exchange, call);
    let mut picks = fired(store, &step);
    if let Some(verdict) = guards::protect_seed(exchange, call) {
        return Answer { verdict: Some(verdict), picks, ..Answer::default() };
    }

    let verdict = match guards::enforce(exchange, &step, &mut picks) {
        Ruling::Refuse(lead) => return refuse(exchange, picks, lead),
        Ruling::Ask(reason) => Some(Verdict::Ask(reason)),
        Ruling::Pass => guards::confirm_seed_change(exchange, &step),
    };
    if matches!(verdict, Some(Verdict::Deny(_))) {
        return Answer { verdict, picks, ..Answer::default() };
    }

    for file in step.changed_files() {
        if file.is_in_project() && !store.project.pack_or_default().holds(&file.real) {
            reminders::count_change(exchange, file.key());
        }
    }
    if !exchange.capabilities.has_context_before_calls {
        return Answer { verdict, ..Answer::default() };
    }

    let mut delivery = exchange.delivery_at_call(BUDGET);
    offer(&mut delivery, &step, picks, rewound_prompt);
    Answer { verdict, ..delivery.finish() }
}

/// The notes for a call that has run, for an agent that takes none before.
pub(super) fn offer_afterwards(delivery: &mut Delivery, step: &Step) {
    offer(delivery, step, fired(delivery.store, step), None);
}

fn offer(delivery: &mut Delivery, step: &Step, fired: Vec<Pick>, rewound_prompt: Option<&str>) {
    delivery.offer(fired, &Focus::default());
    for (_, file) in &step.files {
        naming::offer_for_file(delivery, file);
    }
    ranked::offer_again(delivery, rewound_prompt);
    naming::offer_for_commands(delivery, step);
}

fn fired(store: &Store, step: &Step) -> Vec<Pick> {
    let mut fired = store.triggered(|when| match step.first_match(when)? {
        Match::Command(pattern) => Some(Reason::Command(pattern.to_owned())),
        Match::Path(pattern) => Some(Reason::Path(pattern.to_owned())),
    });
    // Of two copies of a note, the one with the stronger guard is kept.
    fired.sort_by_key(|fired| Reverse(if fired.replaces { None } else { fired.entry.when.guard }));
    Pick::of_fired(fired)
}

/// Denies the call. The notes go into the reason, which the agent gets in place of a result.
fn refuse(exchange: &mut Exchange, picks: Vec<Pick>, lead: &str) -> Answer {
    let budget = Budget::of_units(BUDGET - text::utf16_len(lead) - 1);
    let (loaded, turn) = (Loaded::nothing(exchange.store), exchange.session.prompts);
    let mut delivery = Delivery::new(loaded, exchange.context(), turn, budget);
    delivery.force(picks);

    let mut answer = delivery.finish();
    let notes = answer.context.take().unwrap_or_default();
    answer.verdict = Some(Verdict::Deny(format!("{lead}\n{notes}")));
    answer
}
