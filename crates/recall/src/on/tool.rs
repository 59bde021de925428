//! A tool call gets the entries whose `paths` or `commands` match it, and a note that names its
//! file or its command. A guard may stop it instead.

use std::cmp::Reverse;

use memkit_agent::{Agent, Event, ToolCall, Verdict};
use memkit_core::text;
use memkit_store::state::session::Session;
use memkit_store::{Focus, Store};

use crate::answer::Answer;
use crate::call::Call;
use crate::delivery::Delivery;
use crate::guards::{self, Ruling};
use crate::loaded::Loaded;
use crate::pick::Pick;
use crate::{naming, ranked, reminders};

const BUDGET: usize = 1200;

pub(crate) fn answer(
    store: &Store,
    session: &mut Session,
    agent: &dyn Agent,
    event: &Event,
    call: &ToolCall,
    rewound_prompt: Option<&str>,
) -> Answer {
    let call = Call::new(store, &event.folder, call);
    let mut picks = fired(store, &call);
    if let Some(verdict) = guards::keep_seed(store.project, &call) {
        return Answer { verdict: Some(verdict), picks, ..Answer::default() };
    }

    let verdict = match guards::rule(session, agent, event, &call, &mut picks) {
        Ruling::Refuse(lead) => return refuse(store, session, event, picks, lead),
        Ruling::Ask(reason) => Some(Verdict::Ask(reason)),
        Ruling::Pass => None,
    };

    for target in call.changed() {
        if target.is_in_project() && !store.project.pack_or_default().holds(&target.real) {
            reminders::count_change(store, session, target.key());
        }
    }
    if !agent.capabilities().has_context_before_calls {
        return Answer { verdict, ..Answer::default() };
    }

    let mut delivery = Delivery::new(
        Loaded::by(store, session, agent, event),
        session,
        event.subagent.as_deref(),
        BUDGET,
    );
    offer(store, &mut delivery, &call, picks, rewound_prompt);
    Answer { verdict, ..delivery.finish() }
}

/// The notes for a call that has run, for an agent that takes none before.
pub(super) fn offer_afterwards(store: &Store, delivery: &mut Delivery, call: &Call) {
    offer(store, delivery, call, fired(store, call), None);
}

fn offer(
    store: &Store,
    delivery: &mut Delivery,
    call: &Call,
    fired: Vec<Pick>,
    rewound_prompt: Option<&str>,
) {
    delivery.offer(fired, &Focus::default());
    for file in &call.files {
        naming::offer_for_file(store, delivery, &file.target);
    }
    ranked::offer_again(store, delivery, rewound_prompt);
    naming::offer_for_commands(store, delivery, call);
}

fn fired(store: &Store, call: &Call) -> Vec<Pick> {
    let mut fired = store.triggered(|triggers| call.fires(triggers));
    // Of two copies of a note, the one with the stronger guard is kept.
    fired.sort_by_key(|fired| Reverse(if fired.replaces { None } else { fired.entry.when.guard }));
    Pick::of_fired(fired)
}

/// The notes go into the reason, which the agent gets in place of the call's result.
fn refuse(
    store: &Store,
    session: &mut Session,
    event: &Event,
    picks: Vec<Pick>,
    lead: &str,
) -> Answer {
    let budget = BUDGET - text::units(lead) - 1;
    let mut delivery =
        Delivery::new(Loaded::nothing(store), session, event.subagent.as_deref(), budget);
    delivery.insist(picks, &Focus::default());

    let mut answer = delivery.finish();
    let notes = answer.context.take().unwrap_or_default();
    answer.verdict = Some(Verdict::Deny(format!("{lead}\n{notes}")));
    answer
}
