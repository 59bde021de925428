//! A prompt gets what a trigger fired, then ranked entries, a past conversation and observations.

use memkit_agent::{Agent, Event};
use memkit_core::{Problem, text};
use memkit_store::state::session::Session;
use memkit_store::{Focus, Store};

use super::start;
use crate::answer::Answer;
use crate::delivery::Delivery;
use crate::loaded::Loaded;
use crate::past;
use crate::pick::Pick;
use crate::ranked::{self, Text};

/// Kept free of the agent's limit for a reminder.
const REMINDER_ROOM: usize = 400;
const MOST_OBSERVATIONS: usize = 3;

pub(crate) fn answer(
    store: &Store,
    session: &mut Session,
    agent: &dyn Agent,
    event: &Event,
    prompt: &str,
) -> Answer {
    let Some(cause) = session.owed_start.take() else {
        return recall(store, session, agent, event, prompt);
    };
    let with_room = |room| Event { room, ..event.clone() };
    let briefing = start::answer(store, session, agent, &with_room(event.room * 3 / 4), cause);
    let left = event.room.saturating_sub(briefing.context.as_deref().map_or(0, text::units));

    let mut answer = recall(store, session, agent, &with_room(left), prompt);
    answer.problems.extend(briefing.problems);
    Answer { recovered: briefing.recovered, ..answer }.after(briefing.context)
}

fn recall(
    store: &Store,
    session: &mut Session,
    agent: &dyn Agent,
    event: &Event,
    prompt: &str,
) -> Answer {
    let text = Text::of_prompt(store, prompt, session.prompts);
    let mut delivery = Delivery::new(
        Loaded::by(store, session, agent, event),
        session,
        None,
        budget(store, event),
    );
    ranked::offer(store, &mut delivery, text);
    delivery.offer(past::passages(store, prompt, event.session.as_deref()), &Focus::default());

    let mut problems = Vec::new();
    match observations(store, prompt) {
        Ok(picks) => _ = delivery.offer(picks, &Focus::default()),
        Err(problem) => problems.push(problem),
    }
    Answer { problems, ..delivery.finish() }
}

pub(super) fn budget(store: &Store, event: &Event) -> usize {
    store.project.config.max_chars.min(event.room.saturating_sub(REMINDER_ROOM))
}

fn observations(store: &Store, prompt: &str) -> Result<Vec<Pick>, Problem> {
    let found = memkit_store::observations(store.env, store.project, prompt, MOST_OBSERVATIONS)?;
    let best = found.first().map_or(0.0, |best| best.score);
    let needed = memkit_rank::gate::observation_needs(store.project.config.strictness, best);
    Ok(Pick::of_ranked(found, |_| needed, MOST_OBSERVATIONS))
}
