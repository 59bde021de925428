//! Finds the rules that may be new to the user.
//!
//! A rule has two digests. The quick one comes from the cache, so that no known entry is read. The
//! lasting one goes by the title, and so is the same wherever the entry is kept.

use std::collections::BTreeSet;

use memkit_agent::ToolResult;
use memkit_core::{Check, Entry, Guard, ListKey, When, hash, hash_fields, text};
use memkit_store::state::announced;
use memkit_store::{Fired, Store};

use super::notices::{Announcement, Occasion, RuleNews};
use crate::exchange::Exchange;
use crate::pick;

#[derive(Hash)]
enum Rule<'a> {
    Standing,
    /// With its paths and its commands. A guard that stops more than it did is news too.
    Guard(Guard, [&'a [String]; 2]),
    Check(&'a Check),
}

/// Finds the rules that have come since the user was last told of any.
pub(crate) fn at_start(exchange: &mut Exchange) {
    let Exchange { store, agent, event, .. } = *exchange;
    exchange.session.known_rules = Some(quick_digests(store));
    if store.project.pack().is_none() || !agent.shows_notices(store.env, event) {
        return;
    }
    let told = announced::load(store.env, store.project);
    let occasion = if told.is_some() { Occasion::Found } else { Occasion::FirstStart };
    let rules = unknown_rules(store, &told.unwrap_or_default());
    if !rules.is_empty() || occasion == Occasion::FirstStart {
        exchange.rule_news = Some(RuleNews { rules, occasion, is_recorded: true });
    }
}

/// Finds the rules that the session didn't know before a call.
pub(crate) fn after_call(exchange: &mut Exchange, result: &ToolResult) {
    let Exchange { store, agent, event, .. } = *exchange;
    let runs_memkit = result.call.memkit_tool().is_some()
        || result.call.shell_lines().any(|line| line.contains("memkit"));
    if exchange.session.known_rules.is_none() && !runs_memkit {
        exchange.session.known_rules = Some(quick_digests(store));
        return;
    }
    let known = exchange.session.known_rules.get_or_insert_default();
    let mut rules = unknown_rules(store, known);
    if rules.is_empty() {
        return;
    }
    known.extend(rules.iter().map(|rule| rule.quick));

    let told = announced::load(store.env, store.project);
    let is_recorded = told.is_some() && agent.shows_notices(store.env, event);
    rules.retain(|rule| told.as_ref().is_none_or(|told| !told.contains(&rule.lasting)));
    let occasion = if runs_memkit { Occasion::Saved } else { Occasion::Found };
    exchange.rule_news = Some(RuleNews { rules, occasion, is_recorded });
}

/// The quick digests of all rules. No entry is read for this.
fn quick_digests(store: &Store) -> BTreeSet<u64> {
    let mut digests = BTreeSet::new();
    store.select_rules_set_by_hand(|name, when| {
        digests.extend(Rule::all_of(when).map(|rule| hash_fields((name, rule))));
        None::<()>
    });
    digests
}

/// The rules in force whose quick digests aren't `known`. Only their entries are read.
fn unknown_rules(store: &Store, known: &BTreeSet<u64>) -> Vec<Announcement> {
    let fired = store.select_rules_set_by_hand(|name, when| {
        let is_known = |rule| known.contains(&hash_fields((name, rule)));
        (!Rule::all_of(when).all(is_known)).then(|| (name, when.clone()))
    });
    let mut rules = Vec::new();
    for Fired { entry, reason: (name, when), .. } in fired {
        let all = Rule::all_of(&when).map(|rule| rule.announcement(name, &entry));
        rules.extend(all.filter(|rule| !known.contains(&rule.quick)));
    }
    rules
}

impl<'a> Rule<'a> {
    fn all_of(when: &'a When) -> impl Iterator<Item = Self> {
        let patterns = [&when[ListKey::Paths][..], &when[ListKey::Commands]];
        let guard = when.guard.map(|guard| Self::Guard(guard, patterns));
        let checks = when.checks.iter().filter(|check| check.unreadable.is_none());
        when.always
            .then_some(Self::Standing)
            .into_iter()
            .chain(guard)
            .chain(checks.map(Self::Check))
    }

    /// `name` is the cache's digest of the name of `entry`.
    fn announcement(&self, name: u64, entry: &Entry) -> Announcement {
        let (label, guard, stops) = match *self {
            Self::Standing => ("standing rule".to_owned(), Guard::Once, String::new()),
            Self::Guard(guard, patterns) => {
                (format!("guard ({guard})"), guard, patterns.concat().join("`, `"))
            }
            Self::Check(check) => {
                let label = match check.guard {
                    Guard::Once => "check".to_owned(),
                    guard => format!("check ({guard})"),
                };
                (label, check.guard, Check { guard: Guard::Once, ..check.clone() }.to_string())
            }
        };
        let is_firm = guard != Guard::Once;
        let mut line = format!("new {label}: {}", pick::titled(entry));
        if is_firm {
            line += &format!(", which stops `{}`", text::truncate(&stops, 100));
        }
        let lasting = hash(format!("{label}\n{}\n{stops}", entry.title));
        Announcement { quick: hash_fields((name, self)), lasting, line, is_firm }
    }
}
