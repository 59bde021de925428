//! [`When`] an entry applies: its cues, its triggers, its guard, its checks and its limits.

mod check;
mod check_notation;
mod command;
mod faults;
mod guard;
mod keys;
mod text_pattern;

use std::ops::{Index, IndexMut};

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use strum::EnumCount;

pub use self::check::{ANY_COMMAND, Check, StepKind, StepPattern};
pub use self::command::CommandPattern;
pub use self::faults::{Fault, path_pattern};
pub use self::guard::Guard;
pub use self::keys::{Effect, ListKey, ListSpec};
pub use self::text_pattern::{SearchedText, TextPattern};

/// A list is reached by its key: `when[ListKey::Paths]`.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct When {
    pub lists: Lists,
    /// A standing rule, which every session and every subagent starts with.
    pub always: bool,
    pub guard: Option<Guard>,
    pub checks: Vec<Check>,
    /// The day from which an open item comes up.
    pub due: Option<NaiveDate>,
    /// The X of an open item's "when X, do Y".
    pub condition: Option<String>,
    /// The last day on which a fact is recalled.
    pub expires: Option<NaiveDate>,
}

/// The values of each [`ListKey`], in its order.
type Lists = [Vec<String>; ListKey::COUNT];

impl When {
    /// A `When` with only the list `key` set.
    pub fn of(key: ListKey, values: Vec<String>) -> Self {
        Self::default().with(key, values)
    }

    /// Appends `values` to the list `key`.
    pub fn with(mut self, key: ListKey, values: Vec<String>) -> Self {
        self[key].extend(values);
        self
    }

    /// Every list, the empty ones too.
    pub fn lists(&self) -> impl Iterator<Item = (ListKey, &[String])> {
        ListKey::all().map(|key| (key, &self[key][..]))
    }

    /// The values of all the lists that have this `effect`.
    pub fn values(&self, effect: Effect) -> impl Iterator<Item = &String> {
        self.lists().filter(move |(key, _)| key.spec().effect == effect).flat_map(|(_, list)| list)
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Only what brings the entry up whatever its score, its guard and its checks.
    pub fn triggers(&self) -> Self {
        let mut triggers = Self { expires: None, ..self.clone() };
        for key in ListKey::all().filter(|key| key.spec().effect != Effect::Triggers) {
            triggers[key].clear();
        }
        triggers
    }

    pub fn has_triggers(&self) -> bool {
        !self.triggers().is_empty()
    }

    /// Whether there is a path or a command for a tool call to match. A guard needs one.
    pub fn matches_calls(&self) -> bool {
        !self[ListKey::Paths].is_empty() || !self[ListKey::Commands].is_empty()
    }

    /// Whether the entry has a guard or a check, and so can stop the agent.
    pub fn can_stop(&self) -> bool {
        self.guard.is_some() || !self.checks.is_empty()
    }

    /// The values that can't be read or could never match, in any project.
    pub fn faults(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        for (key, values) in self.lists() {
            faults.extend(values.iter().filter_map(|value| (key.spec().fault)(value)));
        }
        faults.extend(self.idle_guard());
        faults.extend(self.checks.iter().filter_map(Check::fault));
        faults
    }

    /// The fault of a guard that has nothing to match.
    pub fn idle_guard(&self) -> Option<Fault> {
        if self.guard.is_none() || self.matches_calls() {
            return None;
        }
        let remedy = if self.checks.is_empty() {
            "add one"
        } else {
            "a check has its own `guard`, so put it inside the check, beside `at`"
        };
        let message = "the guard has no path or command, so it can never match".into();
        Some(Fault { message, remedy: remedy.into() })
    }

    /// Adds those of `checks` that this lacks.
    pub fn add_checks(&mut self, checks: impl IntoIterator<Item = Check>) {
        for check in checks {
            if !self.checks.contains(&check) {
                self.checks.push(check);
            }
        }
    }

    /// Adds what `other` has and this lacks. `due` and `condition` are an open item's own.
    pub fn merge(&mut self, other: Self) {
        let new = other.missing_from(self);
        for (list, values) in self.lists.iter_mut().zip(new.lists) {
            list.extend(values);
        }
        self.add_checks(new.checks);
        self.always |= new.always;
        self.guard = self.guard.or(new.guard);
        self.expires = self.expires.or(new.expires);
    }

    /// The part of `self` that `old` lacks. A guard or an expiry date in `old` is never overridden.
    pub fn missing_from(mut self, old: &Self) -> Self {
        for (key, known) in old.lists() {
            let is_same = |one: &String, other: &String| {
                one == other || !key.spec().is_pattern && one.to_lowercase() == other.to_lowercase()
            };
            self[key].retain(|value| !known.iter().any(|known| is_same(known, value)));
        }
        self.checks.retain(|check| !old.checks.contains(check));
        self.always &= !old.always;
        if old.guard.is_some() {
            self.guard = None;
        }
        if old.expires.is_some() {
            self.expires = None;
        }
        self
    }
}

impl Index<ListKey> for When {
    type Output = Vec<String>;

    fn index(&self, key: ListKey) -> &Vec<String> {
        &self.lists[key as usize]
    }
}

impl IndexMut<ListKey> for When {
    fn index_mut(&mut self, key: ListKey) -> &mut Vec<String> {
        &mut self.lists[key as usize]
    }
}
