//! Tells the user of each standing rule, guard and check that appears during a session.
//!
//! The agent may add them unasked, and the terminal folds away what its commands print. What a
//! learning pass writes is announced as learned, and not here.

use std::collections::BTreeSet;

use memkit_agent::ToolResult;
use memkit_core::{Check, Entry, Guard, ListKey, hash, hash_fields, text};
use memkit_store::Store;
use memkit_store::state::session::Session;

use crate::exchange::Exchange;

/// How many new rules are announced by name.
const MAX_NAMED: usize = 12;

struct Announcement {
    /// Such as `standing rule: memory/be-brief.md`.
    label: String,
    /// For a guard or a check that asks or denies, what it stops.
    effect: String,
    digest: u64,
}

/// Records the standing rules and guards that exist when a session starts, so that only later ones
/// are announced to the user.
pub(crate) fn record_initial_rules(store: &Store, session: &mut Session) {
    if session.known_rules.is_none() {
        session.known_rules = Some(all_rules(store).iter().map(|rule| rule.digest).collect());
    }
}

/// Adds a notice for each standing rule and guard that the session didn't know.
pub(crate) fn announce(exchange: &mut Exchange, result: &ToolResult) {
    let Exchange { store, session, notices, .. } = exchange;
    let runs_memkit = result.call.shell_lines().any(|line| line.contains("memkit"));
    if session.known_rules.is_none() && !runs_memkit {
        return record_initial_rules(store, session);
    }
    let known = session.known_rules.get_or_insert_with(BTreeSet::new);
    let mut news = all_rules(store);
    news.retain(|rule| known.insert(rule.digest));
    news.dedup_by(|one, other| (&one.label, &one.effect) == (&other.label, &other.effect));

    let unnamed = news.len().saturating_sub(MAX_NAMED);
    news.truncate(MAX_NAMED);
    notices.extend(news.iter().map(|rule| format!("new {}{}", rule.label, rule.effect)));
    if unnamed > 0 {
        notices.push(format!("and {unnamed} more"));
    }
    if news.iter().any(|rule| !rule.effect.is_empty()) {
        notices.push("to take it back, run `memkit undo` (see --list), or edit the note".into());
    }
}

fn all_rules(store: &Store) -> Vec<Announcement> {
    let mut rules = Vec::new();
    for entry in &store.rules_set_by_hand() {
        if entry.when.always {
            let label = format!("standing rule: {}", name(entry));
            rules.push(Announcement { digest: hash(&label), label, effect: String::new() });
        }
        if let Some(guard) = entry.when.guard {
            let label = format!("guard ({guard}): {}", name(entry));
            // A guard that stops more calls than it did is news too.
            let (paths, commands) = (&entry.when[ListKey::Paths], &entry.when[ListKey::Commands]);
            let patterns = [&paths[..], commands].concat().join("`, `");
            let effect = match guard {
                Guard::Once => String::new(),
                Guard::Ask | Guard::Deny => {
                    format!(", which stops `{}`", text::truncate(&patterns, 100))
                }
            };
            rules.push(Announcement { digest: hash(format!("{label}{patterns}")), label, effect });
        }
        let readable = entry.when.checks.iter().filter(|check| check.unreadable.is_none());
        rules.extend(readable.map(|check| of_check(check, &name(entry))));
    }
    rules
}

fn of_check(check: &Check, name: &str) -> Announcement {
    let digest = hash_fields((name, check));
    if check.guard == Guard::Once {
        return Announcement { label: format!("check: {name}"), effect: String::new(), digest };
    }
    let steps = Check { guard: Guard::Once, ..check.clone() }.to_string();
    let effect = format!(", which stops `{}`", text::truncate(&steps, 100));
    Announcement { label: format!("check ({}): {name}", check.guard), effect, digest }
}

/// An entry's name. An item goes by its title, since its line number changes with edits above it.
fn name(entry: &Entry) -> String {
    if entry.id.is_whole_file() {
        return entry.id.path.clone();
    }
    format!("\"{}\" in {}", text::truncate(&entry.title, 60), entry.id.path)
}
