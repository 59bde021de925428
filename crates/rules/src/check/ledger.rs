//! The [`CheckLedger`]: what checks remember of a session, and which of them a step breaches.

use std::collections::BTreeMap;
use std::ops::RangeBounds;

use memkit_core::{Check, Guard, StepPattern, hash_fields};
use serde::{Deserialize, Serialize};

use super::evidence;
use super::history::{History, Lookback, Point};
use super::matching::Hit;
use super::observation::{LastingHit, Observation};
use super::stops::{Response, Stops};
use crate::step::Step;

/// A call's result is looked for among this many of the latest calls.
const MAX_CALLS: usize = 64;

/// It is the whole session's: it outlasts a compaction, and subagents' steps are in it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CheckLedger {
    /// How many steps there have been.
    steps: u32,
    history: History,
    /// Oldest first.
    calls: Vec<Call>,
    /// By a digest of the check.
    stops: BTreeMap<u64, Stops>,
    /// The latest turn whose end was held back.
    held_turn: Option<u32>,
    /// For each check that a prompt can excuse, by its digest: the latest prompt that it has seen.
    prompts_seen: BTreeMap<u64, u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Call {
    /// A digest of the call's id, if it has one.
    id: Option<u64>,
    digest: u64,
    number: u32,
    turn: u32,
    has_result: bool,
    /// For a call that was stopped: what will have happened if it runs after all.
    pending: Option<Vec<LastingHit>>,
}

/// A breach of a check.
#[derive(Debug)]
pub struct Finding<'a> {
    pub check: &'a Check,
    /// What matched, in words. It quotes the step, with secrets masked.
    pub evidence: String,
    pub response: Response,
    /// Whether it has been found in this call before, by another copy of the hook or for another
    /// project. Only a check with a guard is found again.
    pub is_repeat: bool,
}

/// What became of a step, once all rules had their say.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Passage {
    LetThrough,
    /// The user decides, so it counts only once it has a result.
    Asked,
    Refused,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CallResult {
    /// Or not known to have failed.
    Succeeded,
    Failed,
}

impl CheckLedger {
    /// The checks that the observed step breaches.
    pub fn judge<'a>(&self, observed: &Observation<'a>) -> Vec<Finding<'a>> {
        let step = observed.step;
        let number = self.recorded(step).map_or(self.steps + 1, |at| self.calls[at].number);
        let mut findings = Vec::new();
        for &check in &observed.checks.all {
            let is_new = || findings.iter().all(|found: &Finding| found.check != check);
            // `can_fire` compiles the patterns, so it waits for a breach.
            let breach =
                self.breach(check, observed, number).filter(|_| is_new() && check.can_fire());
            let Some((at, hit)) = breach else { continue };
            let evidence = evidence::describe(check, at, hit);
            let no_stops = Stops::default();
            let stops = self.stops.get(&hash_fields(check)).unwrap_or(&no_stops);
            let mut response = stops.response(check.guard, step, &self.history);
            if response == Response::Stop(Guard::Deny) && self.has_missed_prompt(check, step) {
                response = Response::Stop(Guard::Ask);
            }
            let is_repeat = stops.last_step == number;
            if !is_repeat || check.guard != Guard::Once {
                findings.push(Finding { check, evidence, response, is_repeat });
            }
        }

        if step.is_continued_reply() {
            findings.retain(|finding| matches!(finding.response, Response::SentAgain { .. }));
        } else if step.is_reply() {
            let may_hold = self.held_turn != Some(step.turn);
            findings.retain(|finding| may_hold && matches!(finding.response, Response::Stop(_)));
        }
        findings
    }

    /// Remembers the observed step, and the `findings` that were acted on. A call may be recorded
    /// several times, and still counts once.
    pub fn record(&mut self, observed: &Observation, findings: &[Finding], passage: Passage) {
        let step = observed.step;
        if observed.checks.is_empty() {
            return;
        }
        let call = self.recorded(step).or_else(|| self.add(step));
        let number = call.map_or(self.steps, |at| self.calls[at].number);
        for Finding { check, response, .. } in findings {
            if response.applies_at(passage) {
                let stops = self.stops.entry(hash_fields(check)).or_default();
                stops.add(*response, step, number, &self.history);
            }
        }
        if step.is_reply() && passage == Passage::Refused {
            self.held_turn = Some(step.turn);
        }
        for check in &observed.checks.all {
            self.record_for(check, observed, number);
        }

        let Some(call) = call.map(|at| &mut self.calls[at]) else {
            return self.history.add(number, step.turn, &observed.lasting);
        };
        if passage != Passage::LetThrough && call.pending.is_none() {
            call.pending = Some(self.history.take(number));
        }
        match &mut call.pending {
            Some(pending) => pending.extend(&observed.lasting),
            None => self.history.add(number, step.turn, &observed.lasting),
        }
    }

    /// Remembers that `check` has seen a prompt, or that the agent has tried to meet its `unless`.
    fn record_for(&mut self, check: &Check, observed: &Observation, number: u32) {
        if observed.step.is_prompt() && check.yields_to_prompt() {
            self.prompts_seen.insert(hash_fields(check), observed.step.turn);
        }
        let is_hit = |pattern| !observed.hits(pattern).is_empty();
        if check.unless.iter().any(is_hit)
            && self.breach(check, observed, number).is_none()
            && let Some(stops) = self.stops.get_mut(&hash_fields(check))
        {
            stops.mark_obeyed();
        }
    }

    /// Whether the prompt may have excused `step` unseen: `check` is newer than that, or is another
    /// project's. Only the user can then tell.
    fn has_missed_prompt(&self, check: &Check, step: &Step) -> bool {
        let seen = self.prompts_seen.get(&hash_fields(check));
        check.yields_to_prompt() && seen.copied().unwrap_or(0) != step.turn
    }

    /// Numbers a new step. Returns its index in `calls`, if it is one.
    fn add(&mut self, step: &Step) -> Option<usize> {
        self.steps += 1;
        if step.message.is_some() {
            return None;
        }
        let (id, digest, number, turn) = (id_of(step.id), step.digest, self.steps, step.turn);
        self.calls.push(Call { id, digest, number, turn, has_result: false, pending: None });
        self.calls.drain(..self.calls.len().saturating_sub(MAX_CALLS));
        Some(self.calls.len() - 1)
    }

    /// Takes in the result of the call with this `id` and `digest`. Returns `false` if that call
    /// was never recorded.
    pub fn record_result(&mut self, id: &str, digest: u64, result: CallResult) -> bool {
        // Some clients give a call and its result no common id, and other hooks rewrite calls.
        let id = id_of(id);
        let by_id = self.calls.iter().rposition(|call| id.is_some() && call.id == id);
        let by_digest = || self.calls.iter().rposition(|call| call.digest == digest);
        let Some(at) = by_id.or_else(by_digest) else { return false };

        let call = &mut self.calls[at];
        call.has_result = true;
        self.history.add(call.number, call.turn, &call.pending.take().unwrap_or_default());
        if result == CallResult::Failed {
            self.history.retract(call.number);
        }
        true
    }

    /// Takes out what happened in these `turns`, which a rewind has undone.
    pub fn forget(&mut self, turns: &impl RangeBounds<u32>) {
        self.history.forget(turns);
        self.calls.retain(|call| !turns.contains(&call.turn));
        for stops in self.stops.values_mut() {
            stops.forget(turns);
        }
    }

    /// Where the observed step, which has this `number`, breaches `check`, if it does.
    fn breach<'a>(
        &self,
        check: &'a Check,
        observed: &'a Observation,
        number: u32,
    ) -> Option<(&'a StepPattern, &'a Hit)> {
        let with_hits = |at| observed.hits(at).iter().map(move |hit| (at, hit));
        check.at.iter().flat_map(with_hits).find(|(at, hit)| {
            let here = Point { step: number, position: hit.position };
            Lookback { history: &self.history, current: observed, here }.calls_for(check, at.kind)
        })
    }

    /// The index in `calls` of `step`, if it has been recorded: by a hook that is installed twice,
    /// or for another project that the call touches.
    fn recorded(&self, step: &Step) -> Option<usize> {
        let id = id_of(step.id)?;
        let at = self.calls.iter().rposition(|call| call.id == Some(id))?;
        let call = &self.calls[at];
        (call.digest == step.digest && call.turn == step.turn && !call.has_result).then_some(at)
    }
}

impl Response {
    /// Whether the response took effect. A call that another rule refuses has not been let through.
    pub fn applies_at(self, passage: Passage) -> bool {
        match self {
            Self::Stop(_) => true,
            Self::SentAgain { .. } | Self::NoteOnly => passage != Passage::Refused,
        }
    }
}

fn id_of(id: &str) -> Option<u64> {
    (!id.is_empty()).then(|| hash_fields(id))
}
