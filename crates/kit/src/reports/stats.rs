//! `stats`: what the hook recalled in this project, and what that cost. These types are also what
//! `stats --json` prints.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use chrono::NaiveDate;
use memkit_pack::catalog::{Catalog, Wanted};
use memkit_store::state::activity::{self, Activity, Phase};
use serde::Serialize;

use super::learning_cost::LearningCost;
use super::loaded;
use crate::kit::Kit;

const TOP_RECALLED: usize = 10;

#[derive(Debug, Default, Serialize)]
pub struct Stats {
    #[serde(flatten)]
    pub total: Tally,
    pub briefings: usize,
    /// Tool calls to which something was added.
    pub tool_calls: usize,
    /// What the agent loads of ours at each start, without the hook: the snippet, the skills'
    /// descriptions and the imported files.
    pub loaded_tokens: usize,
    /// `tokens`, and `loaded_tokens` for each briefing.
    pub all_tokens: usize,
    pub most_recalled: Vec<Recalled>,
    pub never_recalled: Vec<String>,
    pub by_day: BTreeMap<NaiveDate, Tally>,
    pub learning: LearningCost,
}

#[derive(Debug, Default, Serialize)]
pub struct Tally {
    pub prompts: usize,
    /// Prompts to which something was added.
    pub spoke: usize,
    /// An estimate, for prompts, briefings and tool calls together.
    pub tokens: usize,
}

#[derive(Debug, Serialize)]
pub struct Recalled {
    pub source: String,
    pub count: usize,
}

pub fn stats(kit: &Kit) -> Stats {
    let mut stats = Stats { learning: LearningCost::of(kit), ..Stats::default() };
    let mut counts = BTreeMap::<String, usize>::new();
    for activity in activity::recorded(kit.env, &kit.project.root) {
        stats.total.add(&activity);
        stats.by_day.entry(activity.day).or_default().add(&activity);
        stats.briefings += usize::from(activity.on == Phase::Start);
        stats.tool_calls += usize::from(activity.on == Phase::Tool);
        // A briefing's entries don't count as recalled: they are shown whether they matter or not.
        if activity.on != Phase::Start {
            for label in activity.shown {
                *counts.entry(label).or_default() += 1;
            }
        }
    }

    stats.loaded_tokens = loaded::tokens(kit);
    stats.all_tokens = stats.total.tokens + stats.loaded_tokens * stats.briefings;
    if let Some(pack) = kit.project.pack() {
        let facts = Catalog::read(pack, Wanted::CurrentFacts).entries;
        stats.never_recalled = facts.iter().map(activity::label).collect();
        stats.never_recalled.retain(|label| !counts.contains_key(label));
    }
    stats.most_recalled =
        counts.into_iter().map(|(source, count)| Recalled { source, count }).collect();
    stats.most_recalled.sort_by_key(|recalled| Reverse(recalled.count));
    stats.most_recalled.truncate(TOP_RECALLED);
    stats
}

impl Tally {
    fn add(&mut self, activity: &Activity) {
        self.tokens += activity.tokens;
        if activity.on == Phase::Prompt {
            self.prompts += 1;
            self.spoke += usize::from(activity.tokens > 0);
        }
    }
}
