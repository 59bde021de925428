//! A prompt gets what a trigger fired, then ranked entries, a past conversation and observations.

use std::cell::LazyCell;

use memkit_agent::{Agent, Event};
use memkit_core::{Problem, Triggers};
use memkit_rank::condition::Prompt;
use memkit_store::state::session::Session;
use memkit_store::{Focus, Ranking, Search, Store};

use crate::answer::Answer;
use crate::delivery::Delivery;
use crate::past;
use crate::pick::{self, Pick, Reason};

/// How many entries that missed are kept, for `why` to show.
const NEAR_MISSES: usize = 4;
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
    let config = &store.project.config;
    let fired = fired(store, prompt);
    let most = config.max_entries.saturating_add(fired.len() + NEAR_MISSES);
    let Ranking { mut entries, focus, gate } = store.search(&Search::recallable(prompt, most));

    // An entry that fired still sets the standard for the others, but takes none of their places.
    let best = entries.first().map_or(0.0, |best| best.score);
    entries.retain(|ranked| !pick::has_copy(&fired, &ranked.entry));
    let ranked = Pick::of_ranked(entries, |place| gate.needed(best, place), config.max_entries);

    let budget = config.max_chars.min(agent.capabilities().context_units - REMINDER_ROOM);
    let mut delivery = Delivery::new(session, None, budget);
    delivery.offer(fired, &focus);
    delivery.offer(ranked, &focus);
    delivery.offer(past::passages(store, prompt, event.session.as_deref()), &Focus::default());

    let mut problems = Vec::new();
    match observations(store, prompt) {
        Ok(picks) => _ = delivery.offer(picks, &Focus::default()),
        Err(problem) => problems.push(problem),
    }
    Answer { problems, ..delivery.finish() }
}

fn fired(store: &Store, prompt: &str) -> Vec<Pick> {
    // Most packs have no keyword and no condition, and then the prompt needn't be read for them.
    let prompt = LazyCell::new(|| Prompt::new(prompt));
    let fired = store.triggered(|triggers: &Triggers| {
        if let Some(keyword) = triggers.keywords.iter().find(|keyword| prompt.says(keyword)) {
            return Some(Reason::Keyword(keyword.clone()));
        }
        if let Some(condition) = &triggers.condition
            && prompt.meets(condition, |term| store.is_common(term))
        {
            return Some(Reason::Condition(condition.clone()));
        }
        triggers.due.filter(|&due| due <= store.env.today()).map(Reason::Date)
    });

    // What the prompt touches goes before what is merely due.
    let mut picks = Pick::of_fired(fired);
    picks.sort_by_key(|pick| matches!(pick.reason, Reason::Date(_)));
    picks
}

fn observations(store: &Store, prompt: &str) -> Result<Vec<Pick>, Problem> {
    let found = memkit_store::observations(store.env, store.project, prompt, MOST_OBSERVATIONS)?;
    let best = found.first().map_or(0.0, |best| best.score);
    let needed = memkit_rank::gate::observation_needs(store.project.config.strictness, best);
    Ok(Pick::of_ranked(found, |_| needed, MOST_OBSERVATIONS))
}
