//! What memory costs, in tokens. `stats`, `doctor` and the review page all take their figures from
//! here, and `stats --json` prints these types.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use memkit_core::text;
use memkit_store::state::activity::{Activity, Phase};
use serde::Serialize;

use super::loaded;
use crate::kit::Kit;

/// How many days are shown one by one.
pub const CHART_DAYS: usize = 14;

#[derive(Debug, Default, Serialize)]
pub struct Cost {
    #[serde(flatten)]
    pub start: StartCost,
    /// The first day that the hook's log still has.
    pub since: Option<NaiveDate>,
    #[serde(flatten)]
    pub total: Tally,
    pub by_day: BTreeMap<NaiveDate, Tally>,
}

/// What a session that started now would be given.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct StartCost {
    /// What the agent loads of ours without the hook: the snippet, the skills' descriptions and the
    /// imported files.
    pub loaded_tokens: usize,
    /// That, and the briefing.
    pub start_tokens: usize,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Tally {
    pub prompts: usize,
    /// Prompts to which something was added.
    pub spoke: usize,
    pub briefings: usize,
    /// Tool calls to which something was added.
    pub tool_calls: usize,
    /// What the hook added: briefings, recalls and stops.
    pub tokens: usize,
    /// `tokens`, and what the agent loaded at each start.
    pub all_tokens: usize,
    /// `all_tokens`, by what they went on.
    pub parts: Parts,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Parts {
    /// At today's size, since the log doesn't have it.
    pub loaded: usize,
    pub briefings: usize,
    /// Stops too.
    pub recalls: usize,
}

impl StartCost {
    /// `briefing` is the text that the hook would add.
    pub fn of(kit: &Kit, briefing: &str) -> Self {
        let loaded_tokens = loaded::tokens(kit);
        Self { loaded_tokens, start_tokens: loaded_tokens + text::tokens(briefing) }
    }
}

impl Cost {
    pub(super) fn of(start: StartCost, events: &[Activity]) -> Self {
        let mut cost = Self { start, ..Self::default() };
        for event in events {
            cost.total.add(event, start);
            cost.by_day.entry(event.day).or_default().add(event, start);
        }
        Self { since: cost.by_day.keys().next().copied(), ..cost }
    }
}

impl Tally {
    fn add(&mut self, event: &Activity, start: StartCost) {
        if event.on == Phase::Start {
            self.briefings += 1;
            self.parts.loaded += start.loaded_tokens;
            self.parts.briefings += event.tokens;
        } else {
            self.parts.recalls += event.tokens;
        }
        self.prompts += usize::from(event.on == Phase::Prompt);
        self.spoke += usize::from(event.on == Phase::Prompt && event.tokens > 0);
        self.tool_calls += usize::from(event.on == Phase::Tool && event.tokens > 0);
        self.tokens += event.tokens;
        self.all_tokens = self.tokens + self.parts.loaded;
    }
}
