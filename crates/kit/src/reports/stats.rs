//! `stats`: what the hook recalled and stopped in this project, and what that cost. These types are
//! also what `stats --json` prints.

use std::cmp::Reverse;

use chrono::NaiveDate;
use memkit_core::Entry;
use memkit_store::state::activity;
use memkit_store::{Scope, Store};
use serde::Serialize;

use super::cost::{Cost, StartCost};
use super::learning_cost::LearningCost;
use super::usage::{self, Stops, Usage};
use crate::kit::Kit;

const TOP_RECALLED: usize = 10;

#[derive(Debug, Serialize)]
pub struct Stats {
    #[serde(flatten)]
    pub cost: Cost,
    pub most_recalled: Vec<Recalled>,
    pub never_recalled: Vec<String>,
    /// Each rule that has stopped the agent or asked the user, the busiest first.
    pub stops: Vec<RuleStops>,
    /// The rules that were told again despite their notes, and have no check.
    pub told_again: Vec<ToldAgain>,
    pub learning: LearningCost,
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

/// `briefing` is the text of a session's start.
pub fn stats(kit: &Kit, briefing: &str) -> Stats {
    let events = activity::recorded(kit.env, &kit.project.root);
    let usage = Usage::of(&events);
    let entries = Store::with(kit.env, kit.project, Scope::Live, |store| store.entries(None));
    let unused = entries.iter().filter(|entry| usage.is_never_recalled(entry));
    Stats {
        cost: Cost::of(StartCost::of(kit, briefing), &events),
        most_recalled: most_recalled(&usage),
        never_recalled: unused.map(activity::label).collect(),
        stops: stops_by_rule(&usage),
        told_again: told_again(&entries, kit.env.today()),
        learning: LearningCost::of(kit),
    }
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
    rules.sort_by_key(|rule| Reverse(rule.stops.all()));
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
