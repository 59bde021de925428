//! Takes out of the session what the agent no longer has: the entries of a prompt that another hook
//! blocked, and of the turns that a rewind undid.
//!
//! Only the transcript tells of either, and only after the prompt's own event.

use std::time::{Duration, Instant};

use memkit_agent::transcript::Fate;
use memkit_agent::{Agent, Event, EventKind};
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
    let fate = agent.transcripts()?.fate(transcript, latest.id.as_deref(), latest.start);
    session.turns.last_mut()?.is_settled = fate != Fate::Unknown;

    match fate {
        Fate::Unknown | Fate::Sent => None,
        Fate::Blocked => {
            session.context(None).forget(&(latest.number..));
            None
        }
        Fate::Continues { at, after, prompt } => {
            session.turns.last_mut()?.start = at;
            let first = session.turns.iter().find(|turn| turn.start >= after)?.number;
            session.context(None).forget(&(first..latest.number));
            (first < latest.number).then_some(prompt)
        }
    }
}

/// Like [`settle`], but gives the agent a moment to write its transcript. It waits once a turn.
pub(crate) fn settle_patiently(session: &mut Session, agent: &dyn Agent, event: &Event) {
    let is_there = event.transcript.as_ref().is_some_and(|transcript| transcript.is_file());
    if !is_there || event.subagent.is_some() {
        return;
    }
    let started = Instant::now();
    while session.turns.last().is_some_and(|latest| !latest.is_settled) {
        std::thread::sleep(PAUSE);
        if settle(session, agent, event).is_some() {
            return postpone(session);
        }
        if let Some(latest) = session.turns.last_mut() {
            latest.is_settled |= started.elapsed() > PATIENCE;
        }
    }
}

/// Has the next event look at the latest prompt again, since this one made up for nothing.
pub(crate) fn postpone(session: &mut Session) {
    if let Some(latest) = session.turns.last_mut() {
        latest.is_settled = false;
    }
}
