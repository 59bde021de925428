//! What the activity log says of each entry: how often it came up, and how often it stopped the
//! agent. `stats` and the review page both take their figures from here.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use memkit_core::{Entry, SourceId};
use memkit_store::state::activity::{self, Activity, Phase, StopKind};
use serde::Serialize;

/// Fewer stops than this say nothing about how the agent takes a rule.
const MIN_STOPS_TO_JUDGE: usize = 3;

/// Both maps go by [`activity::label`].
#[derive(Default)]
pub(super) struct Usage<'a> {
    pub recalls: BTreeMap<&'a str, Recalls>,
    pub stops: BTreeMap<&'a str, Stops>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Recalls {
    pub count: usize,
    pub last: NaiveDate,
}

/// What one rule's guard and checks did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Stops {
    /// Calls that were refused, and ends of a turn that were held back.
    pub stopped: usize,
    /// Of those, how many the agent answered with another call, or with none.
    pub changed: usize,
    /// Of those, how many it answered with the same call.
    pub sent_again: usize,
    /// Calls that the user was asked about.
    pub asked: usize,
}

impl<'a> Usage<'a> {
    /// `events` are in the order in which they happened.
    pub(super) fn of(events: impl IntoIterator<Item = &'a Activity>) -> Self {
        let mut usage = Self::default();
        for event in events {
            for stop in &event.stops {
                usage.stops.entry(&stop.rule).or_default().add(stop.kind);
            }
            // A briefing's entries are shown whether they matter or not.
            if event.on == Phase::Start {
                continue;
            }
            for label in &event.shown {
                let recalls = usage.recalls.entry(label).or_default();
                *recalls = Recalls { count: recalls.count + 1, last: event.day };
            }
        }
        usage.stops.retain(|_, stops| *stops != Stops::default());
        usage
    }

    pub(super) fn recalls_of(&self, entry: &Entry) -> Option<Recalls> {
        self.recalls.get(&*activity::label(entry)).copied()
    }

    pub(super) fn stops_of(&self, entry: &Entry) -> Option<Stops> {
        self.stops.get(&*activity::label(entry)).copied()
    }

    /// Whether `entry` is a fact of this project that has been of no use so far. A standing rule, a
    /// guard and a check are at work without being recalled.
    pub(super) fn is_never_recalled(&self, entry: &Entry) -> bool {
        (entry.id.source.is_pack() || entry.id.source == SourceId::Branch)
            && entry.is_fact()
            && entry.is_in_force()
            && !entry.when.always
            && !entry.when.can_stop()
            && self.recalls_of(entry).is_none()
            && self.stops_of(entry).is_none()
    }
}

/// Whether the user had to tell this rule again despite its note, and no check enforces it yet.
pub(super) fn wants_check(entry: &Entry, today: NaiveDate) -> bool {
    entry.told > 1
        && entry.when.checks.is_empty()
        && entry.is_in_force()
        && !entry.is_expired(today)
}

impl Stops {
    fn add(&mut self, kind: StopKind) {
        match kind {
            StopKind::Stopped => {
                self.stopped += 1;
                self.changed += 1;
            }
            StopKind::Asked => self.asked += 1,
            // The stop that it answers may be older than the log.
            StopKind::SentAgain if self.changed == 0 => {}
            StopKind::SentAgain => {
                self.changed -= 1;
                self.sent_again += 1;
            }
        }
    }

    /// How often the rule stepped in, either way.
    pub(super) fn all(self) -> usize {
        self.stopped + self.asked
    }

    pub(super) fn is_mostly_sent_again(self) -> bool {
        self.stopped >= MIN_STOPS_TO_JUDGE && self.sent_again > self.changed
    }
}
