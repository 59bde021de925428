//! The rules that the user has told, in the order in which a briefing lists them.
//!
//! There may be thousands, so they are chosen by their labels, and read only to be shown.

use std::collections::HashMap;

use memkit_core::{Entry, Moment, hash_fields};
use memkit_rank::Corpus;

use crate::cache::Flags;
use crate::labels::{STANDING_TERM, TOLD_TERM};
use crate::store::Store;

/// A rule that was said once is briefed for this many days.
const SAID_ONCE_DAYS: i64 = 60;
/// A rule counts as much as one that was told twice as often, this many days earlier.
const HALF_LIFE_DAYS: f64 = 180.0;

/// A told rule that is yet to be read. Valid only within the call of [`Store::with`] that gave it.
#[derive(Clone, Copy)]
pub struct ToldRule {
    number: u32,
    /// For a rule with `always`, a digest of its path, its title and how often it was told.
    pub standing: Option<u64>,
}

impl Store<'_> {
    /// The told rules that belong in a briefing: the standing ones, which may have no other moment,
    /// and then the rest. Of each, those told most often and most lately come first.
    pub fn told_rules(&self) -> Vec<ToldRule> {
        let labelled = |term| {
            let postings = self.index.postings(term).into_iter();
            postings.map(|posting| (posting.document, posting.hit.position()))
        };
        let titles: HashMap<u32, u32> = labelled(STANDING_TERM).collect();

        let mut rules = Vec::new();
        for (number, told) in labelled(TOLD_TERM) {
            let doc = self.index.doc(number);
            let age = (self.env.today() - doc.moment().day()).num_days().max(0);
            let is_dated = doc.moment() != Moment::default();
            if doc.has(Flags::SAID_ONCE) && is_dated && age > SAID_ONCE_DAYS {
                continue;
            }
            let standing =
                titles.get(&number).map(|title| hash_fields((doc.entry_name(), title, told)));
            let weight = f64::from(told).log2() - age as f64 / HALF_LIFE_DAYS;
            rules.push((ToldRule { number, standing }, weight, doc.precedence()));
        }
        rules.sort_by(|(one, weight, precedence), (other, other_weight, other_precedence)| {
            let by_kind = other.standing.is_some().cmp(&one.standing.is_some());
            by_kind.then(other_weight.total_cmp(weight)).then(other_precedence.cmp(precedence))
        });
        rules.into_iter().map(|(rule, ..)| rule).collect()
    }

    /// `None` if the rule has expired.
    pub fn read_rule(&self, rule: ToldRule) -> Option<Entry> {
        self.entry(rule.number).filter(|entry| self.may_recall(entry))
    }

    /// How many notes have `told`.
    pub fn told_count(&self) -> usize {
        self.index.numbers_holding(TOLD_TERM).len()
    }
}
