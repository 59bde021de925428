//! Puts a step to the notes' checks, and keeps the session's ledger for them.

use memkit_agent::{ToolCall, ToolResult};
use memkit_core::{Entry, Guard};
use memkit_rules::{CallResult, Checks, Finding, Observation, Passage, Response, Step};
use memkit_store::Store;
use memkit_store::state::activity::StopKind;

use crate::exchange::Exchange;
use crate::pick::{self, Pick, Reason};
use crate::ruling::Breach;
use crate::step::{self, Detail, StepMaker};

/// What checks make of one step, until it is known whether that goes through.
pub(crate) struct Judged<'a> {
    observed: Observation<'a>,
    findings: Vec<Finding<'a>>,
    /// For each finding, the entry that has its check.
    entries: Vec<Entry>,
}

pub(crate) fn all<'a>(store: &'a Store) -> Checks<'a> {
    Checks::new(store.all_triggers().flat_map(|when| &when.checks))
}

pub(crate) fn judge<'a>(exchange: &Exchange, checks: &'a Checks, step: &'a Step) -> Judged<'a> {
    let observed = checks.observe(step);
    let (mut findings, mut entries) = (Vec::new(), Vec::new());
    for mut finding in exchange.session.checks.judge(&observed) {
        // The checks of a superseded or expired entry stop nothing.
        let owners =
            exchange.store.triggered(|when| when.checks.contains(finding.check).then_some(()));
        let Some(owner) = owners.into_iter().find(|owner| !owner.replaces) else { continue };
        // With nothing to record the stop in, the call could never be sent again.
        if exchange.session.is_stateless && finding.response == Response::Stop(Guard::Once) {
            finding.response = Response::Stop(Guard::Ask);
        }
        findings.push(finding);
        entries.push(owner.entry);
    }
    Judged { observed, findings, entries }
}

impl Judged<'_> {
    fn with_entries(&self) -> impl Iterator<Item = (&Finding<'_>, &Entry)> {
        self.findings.iter().zip(&self.entries)
    }

    /// Adds the notes whose checks are breached. One that stops nothing is still offered.
    pub(crate) fn add_picks(&self, picks: &mut Vec<Pick>) {
        for (finding, entry) in self.with_entries() {
            let has_been_read = matches!(finding.response, Response::SentAgain { .. });
            if !has_been_read && !pick::has_copy(picks, entry) {
                picks.push(Pick::new(entry.clone(), Reason::Check(finding.check.to_string())));
            }
            for pick in picks.iter_mut().filter(|pick| pick.entry.id == entry.id) {
                pick.findings.push((finding.check.guard, finding.evidence.clone()));
            }
        }
    }

    pub(crate) fn breaches(&self) -> impl Iterator<Item = Breach> {
        self.with_entries().filter_map(|(finding, entry)| {
            let Response::Stop(guard) = finding.response else { return None };
            let (entry, evidence) = (entry.clone(), Some(finding.evidence.clone()));
            Some(Breach { entry, guard, evidence, is_repeat: finding.is_repeat })
        })
    }

    /// Remembers the step, and tells the user of a check that it mutes.
    pub(crate) fn record(&self, exchange: &mut Exchange, passage: Passage) {
        exchange.session.checks.record(&self.observed, &self.findings, passage);
        for (finding, entry) in self.with_entries() {
            let Response::SentAgain { is_first, mutes } = finding.response else { continue };
            if !finding.response.applies_at(passage) {
                continue;
            }
            if is_first {
                exchange.count(entry, StopKind::SentAgain);
            }
            if mutes {
                exchange.notices.push(format!(
                    "the agent has overruled {} three times running, so for the rest of this \
                     session its check only shows the note",
                    pick::titled(entry)
                ));
            }
        }
    }
}

pub(crate) fn record_prompt(exchange: &mut Exchange, prompt: &str) {
    let step = Step::of_prompt(prompt, exchange.session.prompts);
    exchange.session.checks.record(&all(exchange.store).observe(&step), &[], Passage::LetThrough);
}

pub(crate) fn record_result(exchange: &mut Exchange, result: &ToolResult) {
    let checks = all(exchange.store);
    if checks.is_empty() {
        return;
    }
    let call = &result.call;
    let digest = step::digest(call, exchange.event.subagent.as_deref());
    let result = if result.is_failure { CallResult::Failed } else { CallResult::Succeeded };
    if !exchange.session.checks.record_result(&call.id, digest, result) {
        record_unseen_call(exchange, &checks, call);
        exchange.session.checks.record_result(&call.id, digest, result);
    }
}

/// Records a call that the hook didn't see beforehand, or that has itself saved the first check.
fn record_unseen_call(exchange: &mut Exchange, checks: &Checks, call: &ToolCall) {
    let maker = StepMaker::for_past(exchange.store.env, exchange.store.project);
    let step = step::of_call(exchange, &maker, call, Detail::Checks);
    exchange.session.checks.record(&checks.observe(&step), &[], Passage::LetThrough);
}
