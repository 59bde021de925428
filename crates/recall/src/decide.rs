//! What to say to an event. Deciding never waits, and changes nothing but caches. So it may be done
//! twice, or for a session that doesn't exist.

use memkit_agent::{Agent, Event, EventKind, StartCause, Verdict};
use memkit_core::{hash_fields, limits, text};
use memkit_rules::CheckLedger;
use memkit_store::Store;
use memkit_store::state::activity::Stop;
use memkit_store::state::context::ContextWindow;
use memkit_store::state::session::{LastEvent, Session};

use crate::answer::Answer;
use crate::exchange::Exchange;
use crate::pick::Outcome;
use crate::reminders::{self, Reminder, tending};
use crate::rule_news::notices::RuleNews;
use crate::transcript::facts::{Question, TranscriptFacts};
use crate::transcript::rewind;
use crate::{checks, on, rule_news};

/// The same event within this many seconds comes from a hook that is installed twice.
const DUPLICATE_WINDOW_SECONDS: i64 = 10;
/// A prompt within this many seconds of the last is a script's, and may outrun the transcript.
const SCRIPTED_WINDOW_SECONDS: i64 = 1;

pub(crate) struct Decision {
    pub answer: Answer,
    pub reminders: Vec<Reminder>,
    /// Notices that the user gets whatever the settings.
    pub notices: Vec<String>,
    pub rule_news: Option<RuleNews>,
    pub stops: Vec<Stop>,
    /// Open questions for the transcript. If there are any, the decision is provisional.
    pub questions: Vec<Question>,
    /// The session's state after this reply.
    pub session: Session,
    /// Whether another copy of the hook has handled this event. It is still answered, but its
    /// entries count as already shown.
    pub is_repeat: bool,
}

impl Decision {
    /// All the text for the agent.
    pub(crate) fn context(&self) -> Option<String> {
        let reminders = self.reminders.iter().map(Reminder::to_string);
        let parts = self.answer.context.iter().cloned().chain(reminders);
        parts.reduce(|text, part| text + "\n" + &part)
    }
}

/// What the hook would answer to `event`, as the first of a session.
pub fn preview(store: &Store, agent: &dyn Agent, event: &Event) -> Answer {
    let facts = TranscriptFacts::default();
    decide(Exchange::new(store, Session::default(), agent, event, &facts)).answer
}

pub(crate) fn decide(mut exchange: Exchange) -> Decision {
    let Exchange { store, agent, event, .. } = exchange;
    let now = store.env.now.and_utc().timestamp();
    let is_scripted = matches!(event.kind, EventKind::Prompt(_))
        && now - exchange.session.last_event.time <= SCRIPTED_WINDOW_SECONDS
        && agent.info().shell_session(store.env).is_some();
    let is_repeat = record_event(&mut exchange.session, event, now);
    if !is_repeat {
        rewind::apply_prompt_outcome(&mut exchange);
        begin(&mut exchange);
    }
    let is_displacing = is_repeat
        && matches!(event.kind, EventKind::Prompt(_))
        && !exchange.capabilities.joins_answers;
    let answer = if is_displacing { Answer::default() } else { answer(&mut exchange) };

    // What was withheld as shown before may be gone from the agent's context.
    let withholds = answer.picks.iter().any(|pick| pick.outcome == Outcome::AlreadyShown);
    if withholds && is_scripted && !is_repeat {
        rewind::ask_for_prompt_outcome(&mut exchange);
    }
    if exchange.rewound_prompt.is_some() && matches!(answer.verdict, Some(Verdict::Deny(_))) {
        rewind::retry_at_next_event(&mut exchange.session);
    }
    if !exchange.capabilities.has_lasting_context && !matches!(event.kind, EventKind::Prompt(_)) {
        for pick in answer.shown() {
            exchange.session.context(None).mark_transient(&pick.entry);
        }
    }
    let Exchange { session, reminders, notices, rule_news, stops, questions, .. } = exchange;
    Decision { answer, reminders, notices, rule_news, stops, questions, session, is_repeat }
}

/// Updates the session for a new event. Runs once, however many copies of the hook get the event.
fn begin(exchange: &mut Exchange) {
    match &exchange.event.kind {
        EventKind::Start(cause) => {
            forget_at_start(exchange, *cause);
            tending::suggest(exchange);
        }
        EventKind::SilentStart(cause) => {
            forget_at_start(exchange, *cause);
            exchange.session.pending_briefing = Some(*cause);
        }
        EventKind::Prompt(prompt) => {
            exchange.session.prompts += 1;
            checks::record_prompt(exchange, prompt);
            rewind::start_turn(exchange);
        }
        EventKind::BeforeTool(_)
        | EventKind::AfterTool(_)
        | EventKind::Delegate(_)
        | EventKind::SubagentStart
        | EventKind::Plan(_)
        | EventKind::TurnEnd(_)
        | EventKind::End => {}
    }
}

fn answer(exchange: &mut Exchange) -> Answer {
    match &exchange.event.kind {
        EventKind::Start(cause) => on::start::answer(exchange, *cause),
        EventKind::SilentStart(_) | EventKind::End => Answer::default(),
        EventKind::Prompt(prompt) => {
            let prompt = &text::without_middle(prompt, limits::PROMPT_END_BYTES);
            rule_news::find::at_prompt(exchange);
            reminders::remind_if_due(exchange, prompt);
            on::prompt::answer(exchange, prompt)
        }
        EventKind::BeforeTool(call) => on::tool::answer(exchange, call),
        EventKind::AfterTool(result) => {
            checks::record_result(exchange, result);
            rule_news::find::after_call(exchange, result);
            tending::ask_for_cues(exchange, result);
            on::result::answer(exchange, result)
        }
        EventKind::Delegate(task) => on::task::delegate(exchange, task),
        EventKind::SubagentStart => on::task::start_subagent(exchange),
        EventKind::Plan(plan) => on::task::plan(exchange, plan),
        EventKind::TurnEnd(end) => on::turn_end::answer(exchange, end),
    }
}

/// Takes out of the session what the agent no longer has after a start.
fn forget_at_start(exchange: &mut Exchange, cause: StartCause) {
    let session = &mut exchange.session;
    if cause == StartCause::Clear {
        session.checks = CheckLedger::default();
    }
    // Without lasting context, a start races the first prompt, which may be answered already.
    if !exchange.capabilities.has_lasting_context && cause != StartCause::Compact {
        session.context(None).forget_transient();
    } else if !cause.keeps_context() {
        *session.context(None) = ContextWindow::default();
        session.turns.clear();
    }
}

/// Records a start, a prompt or an end as the last event. Returns whether it is a duplicate.
pub(crate) fn record_event(session: &mut Session, event: &Event, now: i64) -> bool {
    let (what, can_repeat, last) = match &event.kind {
        EventKind::Start(cause) if event.turn.is_some() => {
            (cause.into(), true, &mut session.last_start)
        }
        EventKind::Start(cause) => (cause.into(), true, &mut session.last_event),
        EventKind::End => ("", true, &mut session.last_event),
        // With no id, the user may really have sent the same words twice.
        EventKind::Prompt(prompt) => {
            (prompt.as_str(), event.turn.is_some(), &mut session.last_event)
        }
        EventKind::SilentStart(_)
        | EventKind::BeforeTool(_)
        | EventKind::AfterTool(_)
        | EventKind::Delegate(_)
        | EventKind::SubagentStart
        | EventKind::Plan(_)
        | EventKind::TurnEnd(_) => return false,
    };
    let digest = hash_fields((std::mem::discriminant(&event.kind), what, &event.turn));
    let last = std::mem::replace(last, LastEvent { digest, time: now });
    can_repeat && last.digest == digest && (now - last.time).abs() <= DUPLICATE_WINDOW_SECONDS
}

#[cfg(test)]
mod tests;
