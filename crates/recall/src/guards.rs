//! Stops a tool call before it runs: for a note's `guard`, and to keep the seed as it is.

use memkit_agent::{Action, ToolCall, Verdict};
use memkit_core::{Guard, paths, text};
use memkit_pack::format::seed::SeedFile;
use memkit_rules::{Breach, Refusal, Rule, Step, judge};

use crate::exchange::Exchange;
use crate::pick::{Outcome, Pick};
use crate::transcript::facts::Question;
use crate::transcript::rewind;
use crate::{render, step};

const DENIED: &str =
    "memkit refused this call: a note guards against it. Don't work around it; tell the user.";
const STOPPED_ONCE: &str = "memkit stopped this call once, so that you read the note first. \
    If the call is still right, send it again.";
const CANNOT_ASK: &str = "memkit refused this call: a note says that the user must approve it, \
    and a hook can't ask them in this client. Don't work around it; tell the user, who can do it \
    themselves.";
const CHANGES_SEED: &str = "memkit refused this call: it would change the seed, which only \
    `memkit seed add` may add to. Leave the `## seed` section exactly as it is. To change \
    another part, quote enough of its lines exactly.";

const MAY_CHANGE_SEED: &str = "memkit: this command changes the file that holds the seed, which \
    only `memkit seed add` may add to. Allow it only if it leaves the `## seed` section as it is.";
const CANNOT_ASK_FOR_SEED: &str = "memkit refused this call: it changes the file that holds the \
    seed, and a hook can't ask the user in this client. Use a memkit command or your edit tool.";

/// What the guards of the notes that a call fired make of it.
pub(crate) enum Ruling {
    Pass,
    /// Asks the user, giving this reason.
    Ask(String),
    /// Denies the call, with this line before the guarding notes.
    Refuse(&'static str),
}

/// Applies the guards among `picks`. After a refusal, only the breached ones are still wanted.
pub(crate) fn enforce(exchange: &mut Exchange, step: &Step, picks: &mut [Pick]) -> Ruling {
    // Where a superseded note's trigger has matched, its successor is shown but guards nothing.
    let guarding: Vec<usize> = (0..picks.len()).filter(|&at| !picks[at].replaces).collect();
    let rules: Vec<Rule> = guarding.iter().map(|&at| Rule::of(&picks[at].entry)).collect();
    let breaches = judge_and_record(exchange, &rules, step);
    let Some(first) = breaches.first() else { return Ruling::Pass };

    let has = |guard| breaches.iter().any(|breach| breach.guard == guard);
    let lead = if has(Guard::Deny) {
        DENIED
    } else if has(Guard::Ask) && !exchange.capabilities.can_ask {
        CANNOT_ASK
    } else if has(Guard::Once) {
        STOPPED_ONCE
    } else {
        let entry = &picks[guarding[first.rule]].entry;
        let note = text::truncate(&render::full_text(entry), 600);
        let reason = format!("memkit: {} guards this call: {note}", entry.id);
        return Ruling::Ask(render::safe(&reason));
    };
    for (at, pick) in picks.iter_mut().enumerate() {
        if breaches.iter().all(|breach| guarding[breach.rule] != at) {
            pick.outcome = Outcome::NoRoom;
        }
    }
    Ruling::Refuse(lead)
}

fn judge_and_record(exchange: &mut Exchange, rules: &[Rule], step: &Step) -> Vec<Breach> {
    if exchange.session.is_stateless || rules.is_empty() {
        return judge(rules, None, step);
    }
    let ledger = &mut exchange.context().ledger;
    let earlier: Vec<Refusal> = ledger.refusals_for(rules, step).into_iter().cloned().collect();
    let breaches = judge(rules, Some(ledger), step);
    ledger.observe(rules, step);

    // An earlier refusal counts only if the model has read it, and no rewind has taken it out.
    for Refusal { call, turn, is_lifted } in earlier {
        if turn < step.turn {
            rewind::ask_for_prompt_outcome(exchange);
        }
        if !is_lifted && call != step.id && !exchange.facts.same_reply.contains_key(&call) {
            let later = step.id.to_owned();
            exchange.questions.push(Question::SameReply { earlier: call, later });
        }
    }
    breaches
}

/// Refuses an edit that would change the seed.
pub(crate) fn protect_seed(exchange: &Exchange, call: &ToolCall) -> Option<Verdict> {
    let project = exchange.store.project;
    let file = project.pack()?.seed_file()?;
    let real = paths::real(&file)?;
    let mut edits = Vec::new();
    for action in &call.actions {
        if let Action::Change { path, edit } = action
            && paths::real(&step::absolute(exchange.event, path)).as_ref() == Some(&real)
        {
            edits.push(edit);
        }
    }
    if edits.is_empty() {
        return None;
    }

    let before = project.site().read(&file).ok()??;
    let after = edits.iter().fold(before.clone(), |text, edit| edit.apply(&text));
    let seed = SeedFile::new(&before).seed();
    let is_changed = seed != SeedFile::new(&after).seed()
        || edits.iter().any(|edit| edit.may_also_change(&before, &seed));
    is_changed.then(|| Verdict::Deny(CHANGES_SEED.to_owned()))
}

/// Has the user confirm a shell command that changes the seed's file, as its result isn't known.
pub(crate) fn confirm_seed_change(exchange: &Exchange, step: &Step) -> Option<Verdict> {
    if step.changed_by_shell.is_empty() {
        return None;
    }
    let real = paths::real(&exchange.store.project.pack()?.seed_file()?)?;
    let is_changed = step.changed_by_shell.iter().any(|file| file.real == real)
        || step.removed_by_shell.iter().any(|folder| real.starts_with(&folder.real));
    is_changed.then(|| {
        if exchange.capabilities.can_ask {
            Verdict::Ask(MAY_CHANGE_SEED.to_owned())
        } else {
            Verdict::Deny(CANNOT_ASK_FOR_SEED.to_owned())
        }
    })
}
