//! Takes out of the session what the agent no longer has: the entries of a prompt that another hook
//! blocked, and of the turns that a rewind undid.
//!
//! Only the transcript tells of either, and only after the prompt's own event.

use memkit_agent::transcript::PromptOutcome;
use memkit_store::state::session::{Session, Turn};

use super::facts::Question;
use crate::exchange::Exchange;

/// A rewind past this many turns is taken to go back to the oldest of them.
const MAX_TURNS: usize = 64;

/// Records where in the transcript the session's latest prompt starts.
pub(crate) fn start_turn(exchange: &mut Exchange) {
    let Some(start) = exchange.facts.length else { return };
    let session = &mut exchange.session;
    if session.turns.len() == MAX_TURNS {
        session.turns.remove(0);
    }
    let id = exchange.event.turn.clone();
    session.turns.push(Turn { number: session.prompts, id, start, is_settled: false });
}

/// Brings the session in line with what became of its latest prompt.
pub(crate) fn apply_prompt_outcome(exchange: &mut Exchange) {
    let (session, facts) = (&mut exchange.session, exchange.facts);
    let (Some(outcome), Some(latest)) = (&facts.outcome, session.turns.last_mut()) else { return };
    let number = latest.number;
    latest.is_settled = *outcome != PromptOutcome::Unknown;
    match *outcome {
        PromptOutcome::Unknown => session.has_timed_out |= facts.has_timed_out,
        PromptOutcome::Sent => {}
        PromptOutcome::Blocked { end } => {
            latest.start = end;
            session.forget(&(number..));
        }
        PromptOutcome::Continues { at, after } => {
            latest.start = at;
            if let Some(first) = session.first_turn_from(after) {
                session.forget(&(first..number));
                exchange.rewound_prompt = facts.rewound_prompt.as_deref();
            }
        }
    }
}

/// Has the engine wait for the latest prompt's outcome, if the transcript doesn't show it yet. A
/// session that has timed out once doesn't wait again.
pub(crate) fn ask_for_prompt_outcome(exchange: &mut Exchange) {
    if exchange.facts.outcome == Some(PromptOutcome::Unknown) && !exchange.session.has_timed_out {
        exchange.questions.push(Question::PromptOutcome);
    }
}

/// Has the next event look at the latest prompt again, since this one couldn't show its entries.
pub(crate) fn retry_at_next_event(session: &mut Session) {
    if let Some(latest) = session.turns.last_mut() {
        latest.is_settled = false;
    }
}
