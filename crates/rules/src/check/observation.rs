//! The [`Checks`] in force, and the [`Observation`] of what they see in one step.

use memkit_core::{Check, StepKind, StepPattern, hash_fields};
use serde::{Deserialize, Serialize};

use super::matching::{self, Hit};
use crate::step::Step;

/// The checks in force. Two notes may have the same one.
pub struct Checks<'a> {
    pub(super) all: Vec<&'a Check>,
}

/// What a session remembers a pattern by: a digest of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) enum Key {
    Pattern(u64),
    /// Any change to the project's own files.
    AnyEdit,
    /// The end of a turn.
    AnyReply,
}

/// One step, as checks see it.
pub struct Observation<'a> {
    pub(super) checks: &'a Checks<'a>,
    pub(super) step: &'a Step<'a>,
    /// Only the patterns that have any, which are few.
    hits: Vec<(&'a StepPattern, Vec<Hit>)>,
    /// The hits on which the verdict on a later step may depend, by key and position.
    pub(super) lasting: Vec<LastingHit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct LastingHit {
    pub key: Key,
    pub position: u32,
    /// Whether it stands if the call fails. In `sed -i … && make`, the file changes either way.
    pub outlasts_failure: bool,
}

impl<'a> Checks<'a> {
    pub fn new(checks: impl IntoIterator<Item = &'a Check>) -> Self {
        Self { all: checks.into_iter().collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn observe<'s>(&'s self, step: &'s Step) -> Observation<'s> {
        let mut hits = Vec::new();
        let mut lasting = Vec::new();
        let is_shell = !step.lines.is_empty();
        for &check in &self.all {
            for pattern in check.steps() {
                let found = matching::hits(pattern, step);
                if found.is_empty() {
                    continue;
                }
                if check.is_about_order() {
                    let key = Key::of(pattern);
                    let outlasts_failure =
                        is_shell && !matches!(pattern.kind, StepKind::Run | StepKind::Tool);
                    let positions = found.iter().map(|hit| hit.position);
                    lasting.extend(positions.map(|position| LastingHit {
                        key,
                        position,
                        outlasts_failure,
                    }));
                }
                hits.push((pattern, found));
            }
        }
        for edit in step.edits.iter().filter(|edit| edit.is_project_work) {
            let position = edit.position;
            lasting.push(LastingHit { key: Key::AnyEdit, position, outlasts_failure: is_shell });
        }
        if step.is_reply() {
            lasting.push(LastingHit { key: Key::AnyReply, position: 0, outlasts_failure: true });
        }
        lasting.sort_by_key(|hit| (hit.key, hit.position));
        lasting.dedup();
        Observation { checks: self, step, hits, lasting }
    }
}

impl Key {
    pub(super) fn of(pattern: &StepPattern) -> Self {
        Self::Pattern(hash_fields(pattern))
    }
}

impl Observation<'_> {
    pub(super) fn hits(&self, pattern: &StepPattern) -> &[Hit] {
        self.hits.iter().find(|(one, _)| *one == pattern).map_or(&[], |(_, hits)| hits)
    }
}
