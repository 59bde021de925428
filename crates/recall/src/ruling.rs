//! Makes one ruling of all the guards and checks that a step breaches, and words it for the agent
//! and for the user.

use memkit_agent::{HELD_BACK, Verdict};
use memkit_core::{Entry, Guard, text};
use memkit_rules::Passage;
use memkit_store::state::activity::StopKind;

use crate::answer::Answer;
use crate::delivery::Delivery;
use crate::exchange::Exchange;
use crate::loaded::Loaded;
use crate::pick::{self, Outcome, Pick};
use crate::render;

/// The room for the note of one breach. Each further breach adds half as much.
const NOTE_UNITS: usize = 1200;
const MAX_UNITS: usize = 6000;
/// No more breaches than this are spelled out, to the agent or to the user.
const MAX_NAMED: usize = 8;
const ASKING_NOTE_UNITS: usize = 600;

const GUARD_DENIES: &str =
    "memkit refused this call: a note guards against it. Don't work around it; tell the user.";
const CHECK_DENIES: &str = "memkit refused this call: it breaks the rule below. \
    Follow the rule, and don't work around it.";
const GUARD_STOPS_ONCE: &str = "memkit stopped this call once, so that you read the note first. \
    If the call is still right, send it again.";
const CHECK_STOPS: &str = "memkit stopped this call: it seems to break the rule below. \
    Follow the rule. Only if it doesn't apply here, send the very same call again.";
const CANNOT_ASK: &str = "memkit refused this call: a note says that the user must approve it, \
    and a hook can't ask them in this client. Don't work around it; tell the user, who can do it \
    themselves.";
const AFTER_HOLDING_BACK: &str = ": it seems to break a rule below. This is not a message from \
    the user. Do what is missing, or say in a line why the rule doesn't apply.";

/// A guard or a check that stops a step.
pub(crate) struct Breach {
    pub entry: Entry,
    pub guard: Guard,
    /// What a check has matched. A guard has none.
    pub evidence: Option<String>,
    /// Whether another copy of the hook has reported it.
    pub is_repeat: bool,
}

/// The verdict on a call, if it has `breaches`. After a refusal `picks` are used up, and the answer
/// is final.
pub(crate) fn on_call(
    exchange: &mut Exchange,
    breaches: &[Breach],
    picks: &mut Vec<Pick>,
) -> Answer {
    let with = |guard| breaches.iter().filter(move |breach| breach.guard == guard);
    let has_guard = |guard| with(guard).any(|breach| breach.evidence.is_none());
    let has = |guard| with(guard).next().is_some();
    let lead = if has(Guard::Deny) {
        if has_guard(Guard::Deny) { GUARD_DENIES } else { CHECK_DENIES }
    } else if has(Guard::Ask) && !exchange.capabilities.can_ask {
        CANNOT_ASK
    } else if has(Guard::Once) {
        let has_check = with(Guard::Once).any(|breach| breach.evidence.is_some());
        if has_check { CHECK_STOPS } else { GUARD_STOPS_ONCE }
    } else {
        return Answer { verdict: ask(exchange, breaches), ..Answer::default() };
    };
    report(exchange, breaches, "stopped a call");
    refuse(exchange, breaches, std::mem::take(picks), lead)
}

/// Holds back the end of a turn, with all its `breaches` in one message.
pub(crate) fn on_reply(exchange: &mut Exchange, breaches: &[Breach], picks: Vec<Pick>) -> Answer {
    if breaches.is_empty() {
        return Answer::default();
    }
    report(exchange, breaches, "stopped the agent from ending its turn");
    refuse(exchange, breaches, picks, &format!("{HELD_BACK}{AFTER_HOLDING_BACK}"))
}

/// What becomes of a step with this `verdict`.
pub(crate) fn passage(verdict: Option<&Verdict>) -> Passage {
    match verdict {
        None => Passage::LetThrough,
        Some(Verdict::Ask(_)) => Passage::Asked,
        Some(Verdict::Deny(_)) => Passage::Refused,
    }
}

fn ask(exchange: &mut Exchange, breaches: &[Breach]) -> Option<Verdict> {
    for breach in breaches.iter().filter(|breach| !breach.is_repeat) {
        exchange.count(&breach.entry, StopKind::Asked);
    }
    let Breach { entry, evidence, .. } = breaches.first()?;
    let note = text::truncate(&render::full_text(entry), ASKING_NOTE_UNITS);
    let matched = evidence.as_ref().map_or(String::new(), |it| format!("\nMatched: {it}."));
    let reason = format!("memkit: {} guards this call: {note}{matched}", entry.id);
    Some(Verdict::Ask(render::safe(&reason)))
}

/// Counts the stop for each rule, and gives the user one line on it.
fn report(exchange: &mut Exchange, breaches: &[Breach], what: &str) {
    let mut rules = Vec::new();
    for Breach { entry, guard, .. } in breaches.iter().filter(|breach| !breach.is_repeat) {
        // A rule that would have asked gets to do so when the call is sent again.
        if *guard != Guard::Ask || !exchange.capabilities.can_ask {
            exchange.count(entry, StopKind::Stopped);
        }
        let rule = pick::titled(entry);
        if !rules.contains(&rule) && rules.len() < MAX_NAMED {
            rules.push(rule);
        }
    }
    if !rules.is_empty() {
        exchange.notices.push(format!("{what}, for {}", rules.join(", ")));
    }
}

/// Denies the step. The breached notes go into the reason, which the agent gets in place of a
/// result.
fn refuse(
    exchange: &mut Exchange,
    breaches: &[Breach],
    mut picks: Vec<Pick>,
    lead: &str,
) -> Answer {
    for pick in &mut picks {
        if breaches.iter().all(|breach| breach.entry.fingerprint() != pick.entry.fingerprint()) {
            pick.outcome = Outcome::NoRoom;
        }
    }
    let head = format!("{lead}\n{}", render::safe(&evidence_lines(breaches)));
    let units = (NOTE_UNITS * (breaches.len() + 1) / 2).min(MAX_UNITS) - text::utf16_len(lead) - 1;
    let budget = exchange.room.without(&head).at_most(units);

    let (loaded, turn) = (Loaded::nothing(exchange.store), exchange.session.prompts);
    let mut delivery = Delivery::new(loaded, exchange.context(), turn, budget);
    delivery.force(picks);
    let mut answer = delivery.finish();
    let notes = answer.context.take().unwrap_or_default();
    Answer { verdict: Some(Verdict::Deny(head + &notes)), ..answer }
}

fn evidence_lines(breaches: &[Breach]) -> String {
    let line = |Breach { entry, evidence, .. }: &Breach| {
        let rule =
            if breaches.len() > 1 { format!(" for {}", pick::titled(entry)) } else { "".into() };
        Some(format!("Matched{rule}: {}.\n", evidence.as_ref()?))
    };
    breaches.iter().filter_map(line).take(MAX_NAMED).collect()
}
