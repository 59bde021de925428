//! A tool call gets the entries whose `paths` or `commands` match it, and a note that names its
//! file or its command. A guard may stop it instead.

use std::cmp::Reverse;

use memkit_agent::{ToolCall, Verdict};
use memkit_core::text;

use memkit_store::{Focus, Store};

use crate::answer::Answer;
use crate::call::Call;
use crate::delivery::Delivery;
use crate::exchange::Exchange;
use crate::guards::{self, Ruling};
use crate::loaded::Loaded;
use crate::pick::Pick;
use crate::render::Budget;
use crate::{naming, ranked, reminders};

const BUDGET: usize = 1200;

pub(crate) fn answer(exchange: &mut Exchange, call: &ToolCall) -> Answer {
    let Exchange { store, event, rewound_prompt, .. } = *exchange;
    let call = Call::new(store, &event.folder, call);
    let mut picks = fired(store, &call);
    if let Some(verdict) = guards::keep_seed(store.project, &call) {
        return Answer { verdict: Some(verdict), picks, ..Answer::default() };
    }

    let verdict = match guards::rule(exchange, &call, &mut picks) {
        Ruling::Refuse(lead) => return refuse(exchange, picks, lead),
        Ruling::Ask(reason) => Some(Verdict::Ask(reason)),
        Ruling::Pass => None,
    };

    for target in call.changed() {
        if target.is_in_project() && !store.project.pack_or_default().holds(&target.real) {
            reminders::count_change(exchange, target.key());
        }
    }
    if !exchange.can.has_context_before_calls {
        return Answer { verdict, ..Answer::default() };
    }

    let mut delivery = exchange.delivery(BUDGET);
    offer(&mut delivery, &call, picks, rewound_prompt);
    Answer { verdict, ..delivery.finish() }
}

/// The notes for a call that has run, for an agent that takes none before.
pub(super) fn offer_afterwards(delivery: &mut Delivery, call: &Call) {
    offer(delivery, call, fired(delivery.store, call), None);
}

fn offer(delivery: &mut Delivery, call: &Call, fired: Vec<Pick>, rewound_prompt: Option<&str>) {
    delivery.offer(fired, &Focus::default());
    for file in &call.files {
        naming::offer_for_file(delivery, &file.target);
    }
    ranked::offer_again(delivery, rewound_prompt);
    naming::offer_for_commands(delivery, call);
}

fn fired(store: &Store, call: &Call) -> Vec<Pick> {
    let mut fired = store.triggered(|triggers| call.fires(triggers));
    // Of two copies of a note, the one with the stronger guard is kept.
    fired.sort_by_key(|fired| Reverse(if fired.replaces { None } else { fired.entry.when.guard }));
    Pick::of_fired(fired)
}

/// The notes go into the reason, which the agent gets in place of the call's result.
fn refuse(exchange: &mut Exchange, picks: Vec<Pick>, lead: &str) -> Answer {
    let budget = Budget::of_units(BUDGET - text::units(lead) - 1);
    let (loaded, now) = (Loaded::nothing(exchange.store), exchange.session.prompts);
    let mut delivery = Delivery::new(loaded, exchange.context(), now, budget);
    delivery.insist(picks, &Focus::default());

    let mut answer = delivery.finish();
    let notes = answer.context.take().unwrap_or_default();
    answer.verdict = Some(Verdict::Deny(format!("{lead}\n{notes}")));
    answer
}
