//! When each pattern was last matched in a session, and whether that meets `after` and `unless`.

use std::collections::BTreeMap;
use std::ops::RangeBounds;

use memkit_core::{Check, StepKind, StepPattern};
use serde::{Deserialize, Serialize};

use super::observation::{Key, LastingHit, Observation};

/// Only the latest sighting decides. The others are for when failures or a rewind take that back.
const MAX_SIGHTINGS: usize = 16;

/// It holds digests and numbers, and no text of any step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct History {
    /// Oldest first.
    sightings: BTreeMap<Key, Vec<Sighting>>,
}

/// A point in the order of a session's steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Point {
    pub step: u32,
    /// Among the commands of a shell line.
    pub position: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Sighting {
    point: Point,
    turn: u32,
    outlasts_failure: bool,
}

/// The history as it is seen from one point in the step that is being judged.
pub(super) struct Lookback<'a> {
    pub history: &'a History,
    pub current: &'a Observation<'a>,
    pub here: Point,
}

/// The steps that count for `after`, and for an edit in `unless`.
#[derive(Clone, Copy)]
enum Span {
    /// From the prompt with this number on.
    FromTurn(u32),
    /// Since `at` last went through, if it ever did.
    Since(Option<Point>),
}

impl History {
    pub(super) fn add(&mut self, step: u32, turn: u32, hits: &[LastingHit]) {
        for &LastingHit { key, position, outlasts_failure } in hits {
            let sightings = self.sightings.entry(key).or_default();
            // Of a pattern's hits in one step, later steps need only the last.
            sightings.retain(|sighting| sighting.point.step != step);
            sightings.push(Sighting { point: Point { step, position }, turn, outlasts_failure });
            if sightings.len() > MAX_SIGHTINGS {
                sightings.remove(0);
            }
        }
    }

    /// Takes out all that `step` has added.
    pub(super) fn take(&mut self, step: u32) -> Vec<LastingHit> {
        let mut hits = Vec::new();
        for (&key, sightings) in &mut self.sightings {
            let taken = sightings.extract_if(.., |sighting| sighting.point.step == step);
            hits.extend(taken.map(|Sighting { point, outlasts_failure, .. }| LastingHit {
                key,
                position: point.position,
                outlasts_failure,
            }));
        }
        hits
    }

    /// Takes back what didn't happen, now that `step` has failed.
    pub(super) fn retract(&mut self, step: u32) {
        for sightings in self.sightings.values_mut() {
            sightings.retain(|sighting| sighting.point.step != step || sighting.outlasts_failure);
        }
    }

    pub(super) fn forget(&mut self, turns: &impl RangeBounds<u32>) {
        for sightings in self.sightings.values_mut() {
            sightings.retain(|sighting| !turns.contains(&sighting.turn));
        }
    }

    pub(super) fn has_edit_after(&self, step: u32) -> bool {
        self.of(Key::AnyEdit).iter().any(|edit| edit.point.step > step)
    }

    fn of(&self, key: Key) -> &[Sighting] {
        self.sightings.get(&key).map_or(&[], Vec::as_slice)
    }
}

impl Lookback<'_> {
    /// Whether the order of steps lets `check` stop a step of the kind `at` here.
    pub(super) fn calls_for(&self, check: &Check, at: StepKind) -> bool {
        let follows_prompt = check.after.iter().any(|step| step.kind == StepKind::Prompt);
        let span = if follows_prompt {
            self.since_prompt()
        } else if at == StepKind::Reply {
            self.since_last_reply()
        } else {
            let passed = check.at.iter().filter_map(|step| self.before(Key::of(step)));
            Span::Since(passed.map(|sighting| sighting.point).max())
        };
        let has_happened = |step| self.before(Key::of(step)).is_some_and(|it| span.holds(it));
        (check.after.is_empty() || check.after.iter().any(has_happened))
            && !check.unless.iter().any(|step| self.excuses(step, span))
    }

    fn since_prompt(&self) -> Span {
        Span::FromTurn(self.current.step.turn)
    }

    /// What the user types while the agent works doesn't start a new turn. Until the client has
    /// shown that it reports the end of one, each prompt does.
    fn since_last_reply(&self) -> Span {
        let mut replies = self.history.of(Key::AnyReply).iter();
        let last = replies.rfind(|reply| reply.turn < self.current.step.turn);
        last.map_or(self.since_prompt(), |reply| Span::FromTurn(reply.turn + 1))
    }

    fn excuses(&self, pattern: &StepPattern, span: Span) -> bool {
        let key = Key::of(pattern);
        // One patch may change both the code and the changelog.
        let up_to_here = || self.latest(key, |position| position <= self.here.position);
        match pattern.kind {
            StepKind::Run => {
                let last_edit = self.before(Key::AnyEdit).map(|edit| edit.point);
                // A command such as `eslint --fix` is not made stale by its own edits.
                self.before(key).is_some_and(|run| Some(run.point) >= last_edit)
            }
            StepKind::Edit | StepKind::Create => up_to_here().is_some_and(|edit| span.holds(edit)),
            StepKind::Read => up_to_here().is_some(),
            StepKind::Tool | StepKind::Prompt | StepKind::Reply => {
                up_to_here().is_some_and(|sighting| self.since_prompt().holds(sighting))
            }
        }
    }

    fn before(&self, key: Key) -> Option<Sighting> {
        self.latest(key, |position| position < self.here.position)
    }

    /// The latest sighting, in an earlier step or at a position of this one that `counts`. All
    /// positions before such a one must count too.
    fn latest(&self, key: Key, counts: impl Fn(u32) -> bool) -> Option<Sighting> {
        let hits = &self.current.lasting;
        let end =
            hits.partition_point(|hit| hit.key < key || hit.key == key && counts(hit.position));
        let own = hits[..end].last().filter(|hit| hit.key == key);
        let own = own.map(|&LastingHit { position, outlasts_failure, .. }| Sighting {
            point: Point { position, ..self.here },
            turn: self.current.step.turn,
            outlasts_failure,
        });
        let earlier = self.history.of(key).iter().filter(|it| it.point.step < self.here.step);
        own.or_else(|| earlier.max_by_key(|sighting| sighting.point).copied())
    }
}

impl Span {
    fn holds(self, sighting: Sighting) -> bool {
        match self {
            Self::FromTurn(first) => sighting.turn >= first,
            Self::Since(start) => Some(sighting.point) > start,
        }
    }
}
