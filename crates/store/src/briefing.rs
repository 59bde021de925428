//! Chooses the entries of a briefing: the standing rules that fit their budget, and the most useful
//! notes where there is no room for the whole index.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use memkit_core::text::utf16_len;
use memkit_core::{Entry, Link, SourceId, When, hash_fields, limits};

use crate::cache::{Flags, LinkHash};
use crate::state::activity::{self, Phase};
use crate::store::{Fired, Store};

/// The approximate size of the tag around a rule, without its path and its title.
const FRAME_UNITS: usize = 80;

#[derive(Default)]
pub struct StandingRules {
    /// The rules that fit the budget uncut, the project's first.
    pub fitting: Vec<Entry>,
    pub left_out: Vec<Entry>,
    /// How much of the budget is taken.
    pub units: usize,
}

impl Store<'_> {
    /// The standing rules that the agent `lacks`, split by whether they fit the budget. Those
    /// with `told` are among the [`Self::told_rules`] instead.
    pub fn standing_rules(&self, lacks: impl Fn(&Entry) -> bool) -> StandingRules {
        let mut marked = self.triggered_docs(|doc, triggers| {
            (triggers.always && !doc.has(Flags::TOLD)).then_some(())
        });
        // A successor doesn't inherit `always` from the entry that it superseded.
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

    /// The entries with a guard or a check, and the standing rules that no learning pass wrote.
    pub fn rules_set_by_hand(&self) -> Vec<Entry> {
        let all = self.select_rules_set_by_hand(|_, _| Some(()));
        all.into_iter().map(|fired| fired.entry).collect()
    }

    /// Those of [`Self::rules_set_by_hand`] that `select` accepts, given a digest of an entry's
    /// name and its triggers. No other entry is read.
    pub fn select_rules_set_by_hand<T>(
        &self,
        mut select: impl FnMut(u64, &When) -> Option<T>,
    ) -> Vec<Fired<T>> {
        self.triggered_docs(|doc, triggers| {
            let is_rule = triggers.can_stop() || triggers.always && !doc.has(Flags::LEARNED);
            if !is_rule || doc.has(Flags::SUPERSEDED | Flags::NEEDS_YES) {
                return None;
            }
            select(hash_fields(doc.entry_name()), triggers)
        })
    }

    /// Tells by its path whether a note of `source` stays out of the briefing's index: a told rule
    /// has a list of its own, and a note that waits for a yes is not shown at all.
    pub fn stays_out_of_index(&self, source: SourceId) -> impl Fn(&str) -> bool {
        let flagged = self.index.numbers_with(Flags::TOLD | Flags::NEEDS_YES);
        let names: HashSet<LinkHash> =
            flagged.map(|number| self.index.doc(number).entry_name()).collect();
        move |path| names.contains(&LinkHash::new(&Link::File(path.to_owned()), source))
    }

    /// The count of current notes in `source`, and those notes: the most often recalled first, then
    /// feedback and user notes, then the newest. Standing rules and told ones are left out, as
    /// they have lists of their own.
    pub fn most_useful_notes(&self, source: SourceId) -> (usize, impl Iterator<Item = Entry>) {
        let recalls = LazyCell::new(|| self.recalls(source));
        let index = &self.index;
        let listed = index.numbers_with(Flags::LISTED);
        let mut notes: Vec<u32> =
            listed.filter(|&number| index.doc(number).is_entry_from(source)).collect();
        notes.sort_by_cached_key(|&number| {
            let doc = index.doc(number);
            let recalled = recalls.get(&doc.entry_name()).copied();
            Reverse((recalled, doc.has(Flags::RULE), doc.precedence()))
        });
        let count = notes.len();
        let entries = notes.into_iter().filter_map(|number| self.entry(number));
        (count, entries.filter(|note| self.may_recall(note)))
    }

    /// How often each note of `source` was recalled, other than by a briefing.
    fn recalls(&self, source: SourceId) -> HashMap<LinkHash, usize> {
        let mut recalls = HashMap::new();
        let events = activity::recorded(self.env, &self.project.root).into_iter();
        for label in events.filter(|event| event.on != Phase::Start).flat_map(|event| event.shown) {
            *recalls.entry(LinkHash::new(&Link::File(label), source)).or_default() += 1;
        }
        recalls
    }
}
