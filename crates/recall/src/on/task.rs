//! Work that nobody types: a subagent's task and an approved plan are ranked like a prompt, and a
//! subagent starts with the standing rules.

use memkit_agent::{Task, Verdict};
use memkit_store::StandingRules;
use memkit_store::state::context::ContextWindow;

use super::prompt::budget;
use crate::answer::Answer;
use crate::briefing::unfiltered;
use crate::candidates::ranked::{self, RankedText};
use crate::delivery::Delivery;
use crate::exchange::Exchange;
use crate::step::{self, Detail, StepMaker};
use crate::{checks, loaded, ruling};

/// A check may stop the call that starts a subagent, as it may any other.
pub(crate) fn delegate(exchange: &mut Exchange, task: &Task) -> Answer {
    let checks = checks::all(exchange.store);
    let maker = StepMaker::for_now(exchange.store.env, exchange.store.project);
    let step = step::of_call(exchange, &maker, &task.call, Detail::Checks);
    let judged = checks::judge(exchange, &checks, &step);

    let mut picks = Vec::new();
    judged.add_picks(&mut picks);
    let ruled = ruling::on_call(exchange, &judged.breaches().collect::<Vec<_>>(), &mut picks);
    judged.record(exchange, ruling::passage(ruled.verdict.as_ref()));
    match ruled.verdict {
        Some(Verdict::Deny(_)) => ruled,
        verdict => Answer { verdict, ..recall_for(exchange, task) },
    }
}

/// Recalls entries for a subagent's task. It has no id yet, and none of its parent's context.
fn recall_for(exchange: &Exchange, task: &Task) -> Answer {
    let mut context = ContextWindow::default();
    // The subagent gets the standing rules when it starts.
    let mut at_start = Delivery::new(exchange.loaded(), &mut context, 0, exchange.room);
    add_standing_rules(&mut at_start, exchange.standing_rules());
    at_start.finish();
    let mut delivery = Delivery::new(exchange.loaded(), &mut context, 0, budget(exchange));
    // Another copy of the hook may have added to the task already.
    if !crate::render::ends_in_envelope(&task.text) {
        ranked::offer(&mut delivery, RankedText::of_plan(exchange.store, &task.text));
    }
    delivery.finish()
}

pub(crate) fn start_subagent(exchange: &mut Exchange) -> Answer {
    if exchange.event.subagent.is_none() {
        return Answer::default();
    }
    let rules = exchange.standing_rules();
    let Exchange { store, agent, event, .. } = *exchange;
    let expired = unfiltered::expired_line(store, || loaded::real_paths(store, agent, event));
    let mut delivery = exchange.delivery(usize::MAX);
    if event.has_instructions {
        delivery.add_lines(expired.as_slice());
    }
    add_standing_rules(&mut delivery, rules);
    delivery.finish()
}

fn add_standing_rules(delivery: &mut Delivery, written: StandingRules) {
    delivery.add_rules(written);
    let mut told = delivery.store.told_rules();
    told.retain(|rule| rule.standing.is_some());
    delivery.add_told(told, &[]);
}

pub(crate) fn plan(exchange: &mut Exchange, plan: &str) -> Answer {
    let text = RankedText::of_plan(exchange.store, plan);
    let mut delivery = exchange.delivery(budget(exchange).units);
    ranked::offer(&mut delivery, text);
    delivery.finish()
}
