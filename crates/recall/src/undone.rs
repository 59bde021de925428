//! Takes out of the session what the agent no longer has: the entries of a prompt that another hook
//! blocked, and of the turns that a rewind undid.
//!
//! Only the transcript tells of either, and only after the prompt's own event.

use std::time::{Duration, Instant};

use memkit_agent::transcript::Fate;
use memkit_agent::{Agent, Event, EventKind};
use memkit_core::Env;
use memkit_store::state::session::{Session, Turn};

/// A rewind past this many turns is taken to go back to the oldest of them.
const MOST_TURNS: usize = 64;
const PATIENCE: Duration = Duration::from_millis(400);
const PAUSE: Duration = Duration::from_millis(20);

/// Notes where the session's latest prompt starts.
pub(crate) fn start_turn(session: &mut Session, event: &Event) {
    let Some(transcript) = &event.transcript else { return };
    let start = transcript.metadata().map_or(0, |metadata| metadata.len());
    if session.turns.len() == MOST_TURNS {
        session.turns.remove(0);
    }
    let id = event.turn.clone();
    session.turns.push(Turn { number: session.prompts, id, start, is_settled: false });
}

/// Looks up what became of the latest prompt, unless that is known. If it followed a rewind, it may
/// have been denied entries that were gone, and its text is returned.
pub(crate) fn settle(session: &mut Session, agent: &dyn Agent, event: &Event) -> Option<String> {
    let latest = session.turns.last().filter(|turn| !turn.is_settled)?.clone();
    // These could not make up for anything.
    let is_aside = matches!(event.kind, EventKind::Delegate(_) | EventKind::Plan(_));
    if is_aside || event.subagent.is_some() || !session.context(None).has_entries() {
        return None;
    }
    let transcript = event.transcript.as_ref()?;
    let previous = session.turns.iter().nth_back(1).map_or(0, |turn| turn.start);
    let keeper = agent.transcripts()?;
    let fate = keeper.fate(transcript, latest.id.as_deref(), latest.start, previous);
    session.turns.last_mut()?.is_settled = fate != Fate::Unknown;

    match fate {
        Fate::Unknown | Fate::Sent => None,
        Fate::Blocked { end } => {
            session.turns.last_mut()?.start = end;
            session.context(None).forget(&(latest.number..));
            None
        }
        Fate::Continues { at, after } => {
            session.turns.last_mut()?.start = at;
            let first = session.turns.iter().find(|turn| turn.start >= after)?.number;
            if first == latest.number {
                return None;
            }
            session.context(None).forget(&(first..latest.number));
            Some(keeper.message_at(transcript, at).map(|said| said.text).unwrap_or_default())
        }
    }
}

/// Whether this prompt follows the last so closely, as a script's does, that the running agent may
/// not have written that one down yet.
pub(crate) fn is_outrun(env: &Env, session: &Session, agent: &dyn Agent, event: &Event) -> bool {
    let seconds = env.now.and_utc().timestamp() - session.last_event.time;
    matches!(event.kind, EventKind::Prompt(_))
        && seconds <= 1
        && agent.shell_session(env).is_some()
        && session.turns.last().is_some_and(|latest| !latest.is_settled)
}

/// Like [`settle`], but gives the agent a moment to write its transcript. If that was in vain once,
/// the session doesn't wait again.
pub(crate) fn settle_patiently(session: &mut Session, agent: &dyn Agent, event: &Event) {
    if session.has_waited_in_vain || event.subagent.is_some() {
        return;
    }
    let started = Instant::now();
    loop {
        if settle(session, agent, event).is_some() {
            return postpone(session);
        }
        if session.turns.last().is_none_or(|latest| latest.is_settled) {
            return;
        }
        if started.elapsed() > PATIENCE {
            session.has_waited_in_vain = true;
            return;
        }
        std::thread::sleep(PAUSE);
    }
}

/// Has the next event look at the latest prompt again, since this one made up for nothing.
pub(crate) fn postpone(session: &mut Session) {
    if let Some(latest) = session.turns.last_mut() {
        latest.is_settled = false;
    }
}
