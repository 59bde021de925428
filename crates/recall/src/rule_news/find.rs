//! Finds the rules that may be new to the user.
//!
//! A rule has three digests. The quick one comes from the cache, so that no known guard is read.
//! The lasting one goes by the title, and so is the same wherever the entry is kept. The third
//! tells one saving of a rule from the next.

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
    /// With its text.
    Standing(&'a str),
    /// With its paths and its commands. A guard that stops more than it did is news too.
    Guard(Guard, [&'a [String]; 2]),
    Check(&'a Check),
}

/// The rules in force.
struct Survey {
    /// The quick digests of all.
    all: BTreeSet<u64>,
    unknown: Vec<Announcement>,
}

/// Finds the rules that have come since the user was last told of any.
pub(crate) fn at_start(exchange: &mut Exchange) {
    let Exchange { store, agent, event, .. } = *exchange;
    if store.project.pack().is_none() || !agent.shows_notices(store.env, event) {
        exchange.session.known_rules = Some(quick_digests(store));
        return;
    }
    let told = announced::load(store.env, store.project);
    let occasion = if told.is_some() { Occasion::Found } else { Occasion::FirstStart };
    let told = told.unwrap_or_default();
    let Survey { all, unknown: rules } = survey(store, |quick| told.contains(&quick));
    exchange.session.known_rules = Some(all);
    if !rules.is_empty() || occasion == Occasion::FirstStart {
        exchange.rule_news = Some(RuleNews { rules, occasion, is_recorded: true });
    }
}

/// Forgets the rules that the user has removed between two turns, so that their return is news.
pub(crate) fn at_prompt(exchange: &mut Exchange) {
    if let Some(known) = &mut exchange.session.known_rules {
        *known = &*known & &quick_digests(exchange.store);
    }
}

/// Finds the rules that the session didn't know before a call.
pub(crate) fn after_call(exchange: &mut Exchange, result: &ToolResult) {
    let Exchange { store, agent, event, .. } = *exchange;
    let runs_memkit = result.call.memkit_tool().is_some()
        || result.call.shell_lines().any(|line| line.contains("memkit"));
    let known = exchange.session.known_rules.take();
    let is_known = |quick| known.as_ref().map_or(!runs_memkit, |known| known.contains(&quick));
    let Survey { all, unknown: mut rules } = survey(store, is_known);
    exchange.session.known_rules = Some(all);
    if rules.is_empty() {
        return;
    }

    let told = announced::load(store.env, store.project);
    let is_recorded = told.is_some() && agent.shows_notices(store.env, event);
    let occasion = if runs_memkit { Occasion::Saved } else { Occasion::Found };
    // Only a session that has seen a rule missing can tell that it was saved again.
    let counting = if known.is_some() { occasion } else { Occasion::Found };
    rules.retain(|rule| told.as_ref().is_none_or(|told| !told.contains(&rule.key(counting))));
    exchange.rule_news = Some(RuleNews { rules, occasion, is_recorded });
}

fn quick_digests(store: &Store) -> BTreeSet<u64> {
    survey(store, |_| true).all
}

/// Reads the entries of the unknown rules, and of the standing ones, whose text is the rule.
fn survey(store: &Store, is_known: impl Fn(u64) -> bool) -> Survey {
    let mut all = BTreeSet::new();
    let fired = store.select_rules_set_by_hand(|name, when| {
        let digests = Vec::from_iter(Rule::stopping(when).map(|rule| rule.quick(name)));
        all.extend(&digests);
        (when.always || !digests.into_iter().all(&is_known)).then(|| (name, when.clone()))
    });
    let mut unknown = Vec::new();
    for Fired { entry, reason: (name, when), .. } in fired {
        let standing = when.always.then(|| Rule::Standing(entry.text()));
        for rule in standing.into_iter().chain(Rule::stopping(&when)) {
            all.insert(rule.quick(name));
            if !is_known(rule.quick(name)) {
                unknown.push(rule.announcement(store, name, &entry));
            }
        }
    }
    Survey { all, unknown }
}

impl<'a> Rule<'a> {
    /// The guard and the checks.
    fn stopping(when: &'a When) -> impl Iterator<Item = Self> {
        let patterns = [&when[ListKey::Paths][..], &when[ListKey::Commands]];
        let guard = when.guard.map(|guard| Self::Guard(guard, patterns));
        let checks = when.checks.iter().filter(|check| check.unreadable.is_none());
        guard.into_iter().chain(checks.map(Self::Check))
    }

    /// `name` is the cache's digest of the name of its entry.
    fn quick(&self, name: u64) -> u64 {
        hash_fields((name, self))
    }

    fn announcement(&self, store: &Store, name: u64, entry: &Entry) -> Announcement {
        let (label, guard, content) = match *self {
            Self::Standing(words) => {
                ("standing rule".to_owned(), Guard::Once, text::one_line(words))
            }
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
            line += &format!(", which stops `{}`", text::truncate(&content, 100));
        }
        let lasting = hash(format!("{label}\n{}\n{content}", entry.title));
        let file = store.project.root.join(&entry.id.path).metadata();
        let saving = hash_fields((lasting, file.and_then(|file| file.modified()).ok()));
        Announcement { quick: self.quick(name), lasting, saving, line, is_firm }
    }
}
