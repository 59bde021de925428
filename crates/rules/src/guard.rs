//! Which guards stop a step, and what a session must remember so that `guard: once` stops it once.

use std::collections::BTreeMap;
use std::ops::RangeBounds;

use memkit_core::{Entry, Guard, When, hash_fields};
use serde::{Deserialize, Serialize};

use crate::step::Step;

/// An entry's triggers and guard, ready for matching.
pub struct Rule<'a> {
    /// The rule's key in the [`Ledger`].
    id: u64,
    when: &'a When,
}

/// A guard that stops a step.
#[derive(Debug, PartialEq)]
pub struct Breach {
    /// The index of the breached rule.
    pub rule: usize,
    pub guard: Guard,
}

/// What has happened in one conversation, as far as rules care.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    /// The refusal of each `guard: once` rule that has stopped a call, by the rule's id.
    refusals: BTreeMap<u64, Refusal>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    /// The id of the call that was stopped.
    pub call: String,
    pub turn: u32,
    /// Whether a retry has been let through.
    pub is_lifted: bool,
}

/// The guards among `rules` that stop `step`. With no `ledger` to record a refusal in, no retry
/// could ever get through, so `once` asks instead.
pub fn judge(rules: &[Rule], ledger: Option<&Ledger>, step: &Step) -> Vec<Breach> {
    let mut breaches = Vec::new();
    for (index, rule) in rules.iter().enumerate() {
        let guard = match (rule.guard_on(step), ledger) {
            (None, _) => continue,
            (Some(Guard::Once), None) => Guard::Ask,
            (Some(Guard::Once), Some(ledger)) if ledger.lets_through(rule, step) => continue,
            (Some(guard), _) => guard,
        };
        breaches.push(Breach { rule: index, guard });
    }
    breaches
}

impl<'a> Rule<'a> {
    pub fn of(entry: &'a Entry) -> Self {
        // Two notes with one text may guard different calls.
        Self { id: hash_fields((entry.fingerprint(), entry.when.triggers())), when: &entry.when }
    }

    fn guard_on(&self, step: &Step) -> Option<Guard> {
        let guard = self.when.guard?;
        step.is_guarded_by(self.when).then_some(guard)
    }
}

impl Ledger {
    /// Records the refusals and retries of `guard: once` rules that `step` causes. Returns the
    /// indexes of the rules for which it is the first retry.
    pub fn observe(&mut self, rules: &[Rule], step: &Step) -> Vec<usize> {
        let mut lifted = Vec::new();
        for (index, rule) in rules.iter().enumerate() {
            if rule.guard_on(step) != Some(Guard::Once) {
                continue;
            }
            let first = || Refusal { call: step.id.to_owned(), turn: step.turn, is_lifted: false };
            let refusal = self.refusals.entry(rule.id).or_insert_with(first);
            if !refusal.is_lifted && refusal.is_retried_by(step) {
                refusal.is_lifted = true;
                lifted.push(index);
            }
        }
        lifted
    }

    /// The earlier refusals on which the verdict on `step` depends.
    pub fn refusals_for(&self, rules: &[Rule], step: &Step) -> Vec<&Refusal> {
        let once = rules.iter().filter(|rule| rule.guard_on(step) == Some(Guard::Once));
        once.filter_map(|rule| self.refusals.get(&rule.id)).collect()
    }

    /// Takes out what happened in these `turns`, which a rewind has undone.
    pub fn forget(&mut self, turns: &impl RangeBounds<u32>) {
        self.refusals.retain(|_, refusal| !turns.contains(&refusal.turn));
    }

    fn lets_through(&self, rule: &Rule, step: &Step) -> bool {
        let Some(refusal) = self.refusals.get(&rule.id) else { return false };
        // The same id again comes from a hook that is installed twice, whose twin has refused it.
        refusal.is_lifted || refusal.call == step.id || refusal.is_retried_by(step)
    }
}

impl Refusal {
    /// A second call in the same reply is no retry: the agent hasn't read the note yet.
    fn is_retried_by(&self, step: &Step) -> bool {
        self.call != step.id && !step.same_reply.contains(&self.call.as_str())
    }
}

#[cfg(test)]
mod tests;
