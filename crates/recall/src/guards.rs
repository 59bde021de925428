//! Puts a tool call to the guards of the notes that it fired.

use memkit_rules::{Refusal, Rule, Step, judge};
use memkit_store::state::activity::StopKind;

use crate::exchange::Exchange;
use crate::pick::Pick;
use crate::ruling::Breach;
use crate::transcript::facts::Question;
use crate::transcript::rewind;

/// The guards among `picks` that stop `step`. The session remembers what that takes.
pub(crate) fn breaches(exchange: &mut Exchange, step: &Step, picks: &[Pick]) -> Vec<Breach> {
    // Where a superseded note's trigger has matched, its successor is shown but guards nothing.
    let guarding: Vec<&Pick> = picks.iter().filter(|pick| !pick.replaces).collect();
    let rules: Vec<Rule> = guarding.iter().map(|pick| Rule::of(&pick.entry)).collect();

    let breaches = if exchange.session.is_stateless || rules.is_empty() {
        judge(&rules, None, step)
    } else {
        question_refusals(exchange, &rules, step);
        let ledger = &mut exchange.context().ledger;
        let breaches = judge(&rules, Some(ledger), step);
        for retried in ledger.observe(&rules, step) {
            exchange.count(&guarding[retried].entry, StopKind::SentAgain);
        }
        breaches
    };
    let with_entry = |memkit_rules::Breach { rule, guard }| {
        let Pick { entry, .. } = guarding[rule];
        Breach { entry: entry.clone(), guard, evidence: None, is_repeat: false }
    };
    breaches.into_iter().map(with_entry).collect()
}

/// An earlier refusal counts only if the model has read it, and no rewind has taken it out.
fn question_refusals(exchange: &mut Exchange, rules: &[Rule], step: &Step) {
    let ledger = &exchange.context().ledger;
    let earlier: Vec<Refusal> = ledger.refusals_for(rules, step).into_iter().cloned().collect();
    for Refusal { call, turn, is_lifted } in earlier {
        if turn < step.turn {
            rewind::ask_for_prompt_outcome(exchange);
        }
        if !is_lifted && call != step.id && !exchange.facts.same_reply.contains_key(&call) {
            let later = step.id.to_owned();
            exchange.questions.push(Question::SameReply { earlier: call, later });
        }
    }
}
