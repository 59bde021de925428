//! `stats`: what the hook recalled and stopped in this project, and what that cost. These types are
//! also what `stats --json` prints.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use chrono::NaiveDate;
use memkit_core::Entry;
use memkit_pack::catalog::{Catalog, Wanted};
use memkit_store::state::activity::{self, Activity, Phase};
use serde::Serialize;

use super::learning_cost::LearningCost;
use super::loaded;
use super::usage::{self, Stops, Usage};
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
    /// Each rule that has stopped the agent or asked the user, the busiest first.
    pub stops: Vec<RuleStops>,
    /// The rules that were told again despite their notes, and have no check.
    pub told_again: Vec<ToldAgain>,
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

#[derive(Debug, Serialize)]
pub struct RuleStops {
    pub source: String,
    #[serde(flatten)]
    pub stops: Stops,
}

#[derive(Debug, Serialize)]
pub struct ToldAgain {
    pub id: String,
    pub title: String,
    pub told: u32,
}

pub fn stats(kit: &Kit) -> Stats {
    let mut stats = Stats { learning: LearningCost::of(kit), ..Stats::default() };
    let events = activity::recorded(kit.env, &kit.project.root);
    for event in &events {
        stats.total.add(event);
        stats.by_day.entry(event.day).or_default().add(event);
        stats.briefings += usize::from(event.on == Phase::Start);
        stats.tool_calls += usize::from(event.on == Phase::Tool && event.tokens > 0);
    }
    stats.loaded_tokens = loaded::tokens(kit);
    stats.all_tokens = stats.total.tokens + stats.loaded_tokens * stats.briefings;

    let usage = Usage::of(&events);
    stats.most_recalled = most_recalled(&usage);
    stats.stops = stops_by_rule(&usage);
    if let Some(pack) = kit.project.pack() {
        let facts = Catalog::read(pack, Wanted::CurrentFacts).entries;
        let unused = facts.iter().filter(|fact| usage.is_never_recalled(fact));
        stats.never_recalled = unused.map(activity::label).collect();
        stats.told_again = told_again(&facts, kit.env.today());
    }
    stats
}

fn most_recalled(usage: &Usage) -> Vec<Recalled> {
    let mut all = Vec::new();
    for (&label, recalls) in &usage.recalls {
        all.push(Recalled { source: label.into(), count: recalls.count });
    }
    all.sort_by_key(|recalled| Reverse(recalled.count));
    all.truncate(TOP_RECALLED);
    all
}

fn stops_by_rule(usage: &Usage) -> Vec<RuleStops> {
    let mut rules = Vec::new();
    for (&label, &stops) in &usage.stops {
        rules.push(RuleStops { source: label.into(), stops });
    }
    rules.sort_by_key(|rule| Reverse(rule.stops.stopped + rule.stops.asked));
    rules
}

fn told_again(facts: &[Entry], today: NaiveDate) -> Vec<ToldAgain> {
    let mut rules = Vec::new();
    for fact in facts.iter().filter(|fact| usage::wants_check(fact, today)) {
        rules.push(ToldAgain { id: fact.short_id(), title: fact.title.clone(), told: fact.told });
    }
    rules.sort_by_key(|rule| Reverse(rule.told));
    rules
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
