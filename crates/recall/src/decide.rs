//! What to say to an event. Deciding changes nothing but caches, so it may be done twice, or for a
//! session that doesn't exist.

use memkit_agent::{Agent, Event, EventKind, StartCause, Verdict};
use memkit_core::{hash_fields, limits, text};
use memkit_store::Store;
use memkit_store::state::context::Context;
use memkit_store::state::session::{LastEvent, Session};

use crate::answer::Answer;
use crate::pick::Outcome;
use crate::{on, reminders, rule_news, tending, undone};

/// The same event within this many seconds comes from a hook that is installed twice.
const DOUBLED_WITHIN: i64 = 10;
/// About this much of an event's room is kept back, and so goes unused.
const RESERVED_ROOM: usize = 600;
/// A UTF-16 unit takes no more in UTF-8.
const BYTES_PER_UNIT: usize = 3;
/// A context with too many bytes loses at least this many units in each try.
const SHRINK_BY: usize = 200;

#[derive(Default)]
pub struct Decision {
    pub answer: Answer,
    /// A line that asks the agent to write something down.
    pub reminder: Option<String>,
    /// What the user must hear of, whatever the settings.
    pub notices: Vec<String>,
    /// The session as it is once this has been said.
    pub session: Session,
    /// Whether another copy of the hook has had this event. It is still answered, but everything
    /// has been shown by then.
    pub is_repeat: bool,
}

impl Decision {
    /// All the text for the agent.
    pub fn context(&self) -> Option<String> {
        match (&self.answer.context, &self.reminder) {
            (Some(entries), Some(reminder)) => Some(format!("{entries}\n{reminder}")),
            (entries, reminder) => entries.clone().or(reminder.clone()),
        }
    }
}

pub fn decide(store: &Store, session: &Session, agent: &dyn Agent, event: &Event) -> Decision {
    let mut decision = decide_patiently(store, session, agent, event);
    // Our budgets count characters, and most scripts take several bytes for each.
    let most_bytes = agent.capabilities().context_bytes;
    let mut room = event.room;
    while let Some(context) = decision.context().filter(|own| own.len() > most_bytes && room > 0) {
        let used = room.min(text::units(&context) + RESERVED_ROOM);
        room = used.saturating_sub((context.len() - most_bytes) / BYTES_PER_UNIT + SHRINK_BY);
        decision = decide_patiently(store, session, agent, &Event { room, ..event.clone() });
    }
    decision
}

fn decide_patiently(
    store: &Store,
    session: &Session,
    agent: &dyn Agent,
    event: &Event,
) -> Decision {
    let decision = decide_on(store, session.clone(), agent, event);
    let withholds = decision.answer.picks.iter().any(|pick| pick.outcome == Outcome::AlreadyShown);
    if !withholds || decision.is_repeat || !undone::is_outrun(store.env, session, agent, event) {
        return decision;
    }

    let mut session = session.clone();
    undone::settle_patiently(&mut session, agent, event);
    decide_on(store, session, agent, event)
}

fn decide_on(store: &Store, mut session: Session, agent: &dyn Agent, event: &Event) -> Decision {
    let is_repeat = note_event(&mut session, event, store.env.now.and_utc().timestamp());

    let rewound_prompt = if is_repeat { None } else { undone::settle(&mut session, agent, event) };

    let mut decision = Decision { is_repeat, session, ..Decision::default() };
    let Decision { session, reminder, notices, .. } = &mut decision;
    decision.answer = match &event.kind {
        EventKind::Start(cause) => {
            if !is_repeat {
                forget_at_start(session, agent, *cause);
            }
            *reminder = tending::suggestion(store, event).filter(|_| !is_repeat);
            on::start::answer(store, session, agent, event, *cause)
        }
        EventKind::SilentStart(cause) => {
            forget_at_start(session, agent, *cause);
            session.owed_start = Some(*cause);
            Answer::default()
        }
        EventKind::Prompt(_) if is_repeat && !agent.capabilities().joins_answers => {
            Answer::default()
        }
        EventKind::Prompt(prompt) => {
            if !is_repeat {
                session.prompts += 1;
                undone::start_turn(session, event);
            }
            let prompt = &text::without_middle(prompt, limits::PROMPT_END_BYTES);
            *reminder = reminders::due(store, session, prompt);
            on::prompt::answer(store, session, agent, event, prompt)
        }
        EventKind::BeforeTool(call) => {
            on::tool::answer(store, session, agent, event, call, rewound_prompt.as_deref())
        }
        EventKind::AfterTool(result) => {
            *notices = rule_news::after(store, session, result);
            *reminder = tending::request(store, session, event, result);
            on::result::answer(store, session, agent, event, result, rewound_prompt.as_deref())
        }
        EventKind::Delegate(task) => on::task::delegate(store, session, agent, event, task),
        EventKind::SubagentStart => on::task::start_subagent(store, session, agent, event),
        EventKind::Plan(plan) => on::task::plan(store, session, agent, event, plan),
    };

    if rewound_prompt.is_some() && matches!(decision.answer.verdict, Some(Verdict::Deny(_))) {
        undone::postpone(&mut decision.session);
    }
    mark_fleeting(&mut decision, agent, event);
    decision
}

/// Takes out of the session what the agent no longer has after a start.
fn forget_at_start(session: &mut Session, agent: &dyn Agent, cause: StartCause) {
    // The first prompt of such a client may have been answered already.
    if !agent.capabilities().has_lasting_context && cause != StartCause::Compact {
        session.context(None).forget_fleeting();
    } else if !cause.keeps_context() {
        *session.context(None) = Context::default();
        session.turns.clear();
    }
}

fn mark_fleeting(decision: &mut Decision, agent: &dyn Agent, event: &Event) {
    if !agent.capabilities().has_lasting_context && !matches!(event.kind, EventKind::Prompt(_)) {
        for pick in decision.answer.shown() {
            decision.session.context(None).mark_fleeting(&pick.entry);
        }
    }
}

/// Makes a start or a prompt the session's last event, and tells whether it was that already.
fn note_event(session: &mut Session, event: &Event, now: i64) -> bool {
    let (what, can_repeat) = match &event.kind {
        EventKind::Start(cause) => (<&str>::from(cause), true),
        // With no id, the user may really have sent the same words twice.
        EventKind::Prompt(prompt) => (prompt.as_str(), event.turn.is_some()),
        _ => return false,
    };
    let digest = hash_fields((std::mem::discriminant(&event.kind), what, &event.turn));

    let last = match event.kind {
        EventKind::Start(_) if event.turn.is_some() => &mut session.last_start,
        _ => &mut session.last_event,
    };
    let last = std::mem::replace(last, LastEvent { digest, time: now });
    can_repeat && last.digest == digest && (now - last.time).abs() <= DOUBLED_WITHIN
}
