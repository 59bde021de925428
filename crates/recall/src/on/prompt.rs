//! A prompt gets the standing rules that were told since the briefing, what a trigger fired, then
//! ranked entries, a past conversation and observations.

use memkit_core::Problem;
use memkit_store::{Focus, Store};

use super::start;
use crate::answer::Answer;
use crate::candidates::past;
use crate::candidates::ranked::{self, RankedText};
use crate::delivery::Delivery;
use crate::exchange::Exchange;
use crate::pick::Pick;
use crate::render::Budget;

/// Kept free of the agent's limit for a reminder.
const REMINDER_ROOM: usize = 400;
const MAX_OBSERVATIONS: usize = 3;

pub(crate) fn answer(exchange: &mut Exchange, prompt: &str) -> Answer {
    let Some(cause) = exchange.session.pending_briefing.take() else {
        return recall(exchange, prompt);
    };

    // The briefing leaves a quarter of the room, and the prompt gets all that it doesn't use.
    let room = exchange.room;
    exchange.room = room.at_most(room.units * 3 / 4);
    let briefing = start::answer(exchange, cause);
    exchange.room = room.without(briefing.context.as_deref().unwrap_or(""));
    let mut answer = recall(exchange, prompt);
    answer.problems.extend(briefing.problems);
    Answer { recovery_id: briefing.recovery_id, ..answer }.prepend(briefing.context)
}

fn recall(exchange: &mut Exchange, prompt: &str) -> Answer {
    let Exchange { store, event, .. } = *exchange;
    let text = RankedText::of_prompt(store, prompt, exchange.session.prompts);
    let (loaded, budget, turn) = (exchange.loaded(), budget(exchange), exchange.session.prompts);
    let mut delivery = Delivery::new(loaded, exchange.session.context(None), turn, budget);
    add_new_standing_rules(&mut delivery);
    ranked::offer(&mut delivery, text);
    delivery.offer(past::passages(store, prompt, event.session.as_deref()), &Focus::default());

    let mut problems = Vec::new();
    match observations(store, prompt) {
        Ok(picks) => _ = delivery.offer(picks, &Focus::default()),
        Err(problem) => problems.push(problem),
    }
    Answer { problems, ..delivery.finish() }
}

/// A standing rule that is learned in mid-session may have no moment at which to come.
fn add_new_standing_rules(delivery: &mut Delivery) {
    let Some(known) = &delivery.context.standing_at_start else { return };
    let mut rules = delivery.store.told_rules();
    rules.retain(|rule| rule.standing.is_some_and(|digest| !known.contains(&digest)));
    delivery.add_told(rules, &[]);
}

pub(super) fn budget(exchange: &Exchange) -> Budget {
    exchange.room.reserve(REMINDER_ROOM).at_most(exchange.store.project.config.max_chars)
}

fn observations(store: &Store, prompt: &str) -> Result<Vec<Pick>, Problem> {
    let found = memkit_store::observations(store.env, store.project, prompt, MAX_OBSERVATIONS)?;
    let best = found.first().map_or(0.0, |best| best.score);
    let needed = memkit_rank::gate::observation_threshold(store.project.config.strictness, best);
    Ok(Pick::of_ranked(found, |_| needed, MAX_OBSERVATIONS))
}
