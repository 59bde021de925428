//! Turns the rules that may be new into notices, and records them as told.

use std::collections::BTreeSet;

use memkit_core::Env;
use memkit_pack::Project;
use memkit_store::state::announced;

/// How many new rules are announced by name.
const MAX_NAMED: usize = 12;

/// The rules that may be new to the user. Only [`RuleNews::take`] can tell.
pub(crate) struct RuleNews {
    pub(super) rules: Vec<Announcement>,
    pub(super) occasion: Occasion,
    /// Whether the rules count as told in the whole clone afterwards.
    pub(super) is_recorded: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Occasion {
    /// The first start in a clone, when every rule is new.
    FirstStart,
    /// A call of memkit, which `undo` takes back.
    Saved,
    Found,
}

pub(super) struct Announcement {
    pub(super) quick: u64,
    pub(super) lasting: u64,
    pub(super) saving: u64,
    /// Such as `new standing rule: "Be brief"`.
    pub(super) line: String,
    /// Whether it asks or denies.
    pub(super) is_firm: bool,
}

impl Announcement {
    /// The digest that is told only once. A rule that is saved again is news again, unlike one
    /// that comes back with a branch.
    pub(super) fn key(&self, occasion: Occasion) -> u64 {
        if occasion == Occasion::Saved { self.saving } else { self.lasting }
    }
}

impl RuleNews {
    /// The notices for the user. No other session gets them afterwards.
    pub(crate) fn take(&self, env: &Env, project: &Project) -> Vec<String> {
        let mut unheard: BTreeSet<u64> =
            self.rules.iter().flat_map(|rule| [rule.quick, rule.lasting, rule.saving]).collect();
        if self.is_recorded {
            match announced::claim(env, project, unheard.clone()) {
                Ok(claimed) => unheard = claimed,
                // Otherwise each start would be the first.
                Err(_) if self.occasion == Occasion::FirstStart => unheard.clear(),
                Err(_) => {}
            }
        }
        let mut new = Vec::from_iter(&self.rules);
        new.retain(|rule| unheard.remove(&rule.key(self.occasion)));
        if self.occasion == Occasion::FirstStart && !new.is_empty() {
            let count = new.len();
            return vec![format!(
                "standing rules, guards and checks in force here: {count} (see `memkit review`)"
            )];
        }

        let mut notices = Vec::from_iter(new.iter().take(MAX_NAMED).map(|rule| rule.line.clone()));
        if new.len() > MAX_NAMED {
            notices.push(format!("and {} more", new.len() - MAX_NAMED));
        }
        if self.occasion == Occasion::Saved && new.iter().any(|rule| rule.is_firm) {
            notices
                .push("to take it back, run `memkit undo` (see --list), or edit the note".into());
        }
        notices
    }
}
