//! What one check has stopped in a session, and the limits that keep it from being a nuisance.

use std::ops::RangeBounds;

use memkit_core::Guard;
use serde::{Deserialize, Serialize};

use super::history::History;
use crate::step::Step;

/// A check with no guard stops this many calls in a turn.
const MAX_STOPS_A_TURN: usize = 2;
/// After the agent has sent a stopped call again this many times running, the check is muted.
const RESENDS_TO_MUTE: u32 = 3;
/// Enough for both limits.
const MAX_STOPS_KEPT: usize = 8;

/// What a breach leads to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Response {
    /// The step is stopped in this way. `Once` is for a check with no guard.
    Stop(Guard),
    /// The step was stopped before, and now passes.
    SentAgain {
        /// Whether this is the first time since that stop.
        is_first: bool,
        /// Whether the check stops nothing more in this session.
        mutes: bool,
    },
    /// The step passes with the note, since the check is muted or has had its stops for this turn.
    NoteOnly,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Stops {
    /// Oldest first.
    latest: Vec<Stop>,
    is_muted: bool,
    /// The number of the latest step that breached the check.
    pub last_step: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Stop {
    digest: u64,
    turn: u32,
    /// The number of the step when it was last sent.
    step: u32,
    resends: u32,
    /// Whether the agent has since tried what the check asks. The same call is then a new one.
    is_obeyed: bool,
}

impl Stops {
    /// The response to a breach by `step`, of a check with this `guard`.
    pub(super) fn response(&self, guard: Guard, step: &Step, history: &History) -> Response {
        // The end of a turn can't be refused for good, and there is nobody to ask.
        if guard != Guard::Once && !step.is_reply() {
            return Response::Stop(guard);
        }
        if self.is_muted {
            return Response::NoteOnly;
        }
        if let Some(at) = self.answered_by(step, history) {
            let mut afterwards = self.latest.clone();
            afterwards[at].resends += 1;
            let running = afterwards.iter().rev().map(|stop| stop.resends).take_while(|&it| it > 0);
            let mutes = guard == Guard::Once && running.sum::<u32>() >= RESENDS_TO_MUTE;
            return Response::SentAgain { is_first: self.latest[at].resends == 0, mutes };
        }
        let this_turn = self.latest.iter().filter(|stop| stop.turn == step.turn).count();
        if this_turn < MAX_STOPS_A_TURN { Response::Stop(Guard::Once) } else { Response::NoteOnly }
    }

    /// Remembers the `response` to `step`, which has this `number`.
    pub(super) fn add(&mut self, response: Response, step: &Step, number: u32, history: &History) {
        self.last_step = number;
        match response {
            Response::Stop(Guard::Once) => {
                let Step { digest, turn, .. } = *step;
                self.latest.push(Stop { digest, turn, step: number, resends: 0, is_obeyed: false });
                if self.latest.len() > MAX_STOPS_KEPT {
                    self.latest.remove(0);
                }
            }
            Response::SentAgain { mutes, .. } => {
                self.is_muted |= mutes;
                if let Some(at) = self.answered_by(step, history) {
                    self.latest[at].resends += 1;
                    self.latest[at].step = number;
                }
            }
            Response::Stop(Guard::Ask | Guard::Deny) | Response::NoteOnly => {}
        }
    }

    pub(super) fn mark_obeyed(&mut self) {
        for stop in &mut self.latest {
            stop.is_obeyed = true;
        }
    }

    pub(super) fn forget(&mut self, turns: &impl RangeBounds<u32>) {
        self.latest.retain(|stop| !turns.contains(&stop.turn));
    }

    /// The index of the stop for which `step` is the same call, sent again.
    fn answered_by(&self, step: &Step, history: &History) -> Option<usize> {
        self.latest.iter().rposition(|stop| {
            // After an edit, a call that has once been let through is a new one.
            let may_repeat = !history.has_edit_after(stop.step) && !step.is_reply();
            (stop.digest, stop.turn) == (step.digest, step.turn)
                && !stop.is_obeyed
                && (stop.resends == 0 || may_repeat)
        })
    }
}
