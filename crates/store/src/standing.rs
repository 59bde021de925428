//! The standing rules, which every session and every subagent starts with, and their budget.

use std::collections::HashSet;

use memkit_core::text::utf16_len;
use memkit_core::{Entry, limits};

use crate::store::Store;

/// About what the tag around a rule takes, besides its path and its title.
const FRAME_UNITS: usize = 80;

#[derive(Default)]
pub struct StandingRules {
    /// Those that fit the budget whole, the project's first.
    pub fitting: Vec<Entry>,
    pub left_out: Vec<Entry>,
    /// How much of the budget is taken.
    pub units: usize,
}

impl Store<'_> {
    /// Those that the agent `lacks`.
    pub fn standing_rules(&self, lacks: impl Fn(&Entry) -> bool) -> StandingRules {
        let mut marked = self.triggered(|triggers| triggers.always.then_some(()));
        // A successor says for itself when it applies.
        marked.retain(|fired| !fired.replaces && lacks(&fired.entry));
        marked.sort_by_key(|fired| fired.entry.id.source);

        let mut rules = StandingRules::default();
        let mut seen = HashSet::new();
        for rule in marked.into_iter().map(|fired| fired.entry) {
            if !seen.insert(rule.fingerprint()) {
                continue;
            }
            let size = utf16_len(rule.text())
                + utf16_len(&rule.title)
                + utf16_len(&rule.id.path)
                + FRAME_UNITS;
            if rules.units + size <= limits::STANDING_RULE_UNITS {
                rules.units += size;
                rules.fitting.push(rule);
            } else {
                rules.left_out.push(rule);
            }
        }
        rules
    }
}
