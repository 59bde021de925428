//! Reads from the client's transcript what no hook payload says, so that deciding needs no waiting.
//!
//! A client writes its transcript about every 100 ms, so the latest prompt or call may not be there
//! yet. A decision that depends on one has a [`Question`]. The engine then unlocks the session,
//! waits for the answer, and decides again.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use memkit_agent::transcript::{PromptOutcome, SentPrompt};
use memkit_agent::{Agent, Event, EventKind, SameReply};
use memkit_store::state::session::Session;

const PROMPT_TIMEOUT: Duration = Duration::from_millis(400);
const CALL_TIMEOUT: Duration = Duration::from_millis(700);
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// What the transcript has told so far. The default is for an event with no transcript.
#[derive(Debug, Default)]
pub(crate) struct TranscriptFacts {
    /// At a prompt, the transcript's size in bytes.
    pub length: Option<u64>,
    /// What became of the session's latest prompt. `None` if there was no need to look.
    pub outcome: Option<PromptOutcome>,
    /// That prompt's text, if it followed a rewind.
    pub rewound_prompt: Option<String>,
    /// Whether the wait for [`Question::PromptOutcome`] ended with no answer.
    pub has_timed_out: bool,
    /// By the id of an earlier call, whether the model sent it in one reply with the event's.
    pub same_reply: HashMap<String, bool>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Question {
    /// Was the latest prompt blocked, or did it follow a rewind?
    PromptOutcome,
    /// Were the calls with these ids sent in one reply?
    SameReply { earlier: String, later: String },
}

impl TranscriptFacts {
    /// Takes what the transcript says now, without waiting.
    pub(crate) fn read(&mut self, session: &Session, agent: &dyn Agent, event: &Event) {
        let Some(transcript) = &event.transcript else { return };
        if matches!(event.kind, EventKind::Prompt(_)) {
            self.length = Some(transcript.metadata().map_or(0, |metadata| metadata.len()));
        }
        self.outcome = prompt_outcome(session, agent, event);
        self.rewound_prompt = None;
        if let Some(PromptOutcome::Continues { at, after }) = self.outcome
            && session.first_turn_from(after).is_some()
        {
            let message = agent.transcripts().and_then(|format| format.message_at(transcript, at));
            self.rewound_prompt = Some(message.map(|message| message.text).unwrap_or_default());
        }
    }

    /// Gives the client a moment to record what `question` is about.
    pub(crate) fn wait_for(
        &mut self,
        question: &Question,
        session: &Session,
        agent: &dyn Agent,
        event: &Event,
    ) {
        match question {
            Question::PromptOutcome => {
                let outcome = || prompt_outcome(session, agent, event);
                let is_known = |outcome: &_| *outcome != Some(PromptOutcome::Unknown);
                self.has_timed_out |= !is_known(&poll(PROMPT_TIMEOUT, outcome, is_known));
            }
            Question::SameReply { earlier, later } => {
                let read = || agent.in_same_reply(event, earlier, later);
                let (SameReply::Known(is_same) | SameReply::Guessed(is_same)) =
                    poll(CALL_TIMEOUT, read, |answer| matches!(answer, SameReply::Known(_)));
                self.same_reply.insert(earlier.clone(), is_same);
            }
        }
    }
}

/// The latest prompt's outcome. `None` if it is settled, or if this event couldn't act on it.
fn prompt_outcome(session: &Session, agent: &dyn Agent, event: &Event) -> Option<PromptOutcome> {
    let latest = session.turns.last().filter(|turn| !turn.is_settled)?;
    let is_aside = matches!(event.kind, EventKind::Delegate(_) | EventKind::Plan(_));
    if is_aside || event.subagent.is_some() || !session.has_shown_entries() {
        return None;
    }
    let previous_start = session.turns.iter().nth_back(1).map_or(0, |turn| turn.start);
    let path = event.transcript.as_ref()?;
    let prompt = SentPrompt { id: latest.id.as_deref(), start: latest.start, previous_start };
    Some(agent.transcripts()?.prompt_outcome(path, prompt))
}

/// The first value of `read` that `is_final`, or its last once `timeout` has passed.
fn poll<T>(timeout: Duration, read: impl Fn() -> T, is_final: impl Fn(&T) -> bool) -> T {
    let started = Instant::now();
    loop {
        let value = read();
        if is_final(&value) || started.elapsed() > timeout {
            return value;
        }
        std::thread::sleep(POLL_INTERVAL);
    }
}
