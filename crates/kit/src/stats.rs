//! `stats`: what the hook recalled in this project, and what that cost.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use memkit_store::state::activity::{self, Occasion};
use serde::Serialize;

use crate::Kit;
use crate::catalog::Catalog;

const MOST_RECALLED: usize = 10;

#[derive(Debug, Default, Serialize)]
pub struct Stats {
    #[serde(flatten)]
    pub total: Tally,
    pub briefings: usize,
    /// Tool calls to which something was added.
    pub tool_calls: usize,
    pub most_recalled: Vec<Recalled>,
    pub never_recalled: Vec<String>,
    pub by_day: BTreeMap<NaiveDate, Tally>,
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
    let (mut stats, mut counts) = (Stats::default(), BTreeMap::<String, usize>::new());
    for event in activity::recorded(kit.env, &kit.project.root) {
        for tally in [&mut stats.total, stats.by_day.entry(event.day).or_default()] {
            tally.prompts += usize::from(event.on == Occasion::Prompt);
            tally.spoke += usize::from(event.on == Occasion::Prompt && event.tokens > 0);
            tally.tokens += event.tokens;
        }
        stats.briefings += usize::from(event.on == Occasion::Start);
        stats.tool_calls += usize::from(event.on == Occasion::Tool);
        event
            .shown
            .into_iter()
            .filter(|_| event.on != Occasion::Start)
            .for_each(|label| *counts.entry(label).or_default() += 1);
    }
    stats.never_recalled = Catalog::of_facts(kit)
        .entries
        .iter()
        .map(activity::label)
        .filter(|label| !counts.contains_key(label))
        .collect();
    stats.most_recalled =
        counts.into_iter().map(|(source, count)| Recalled { source, count }).collect();
    stats.most_recalled.sort_by_key(|recalled| std::cmp::Reverse(recalled.count));
    stats.most_recalled.truncate(MOST_RECALLED);
    stats
}
