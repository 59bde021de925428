//! The notes that matter most, for a briefing that has no room for the whole index.

use std::cmp::Reverse;
use std::collections::HashMap;

use memkit_core::{Entry, Link, SourceId};

use crate::cache::{Flags, Name};
use crate::state::activity::{self, Phase};
use crate::store::Store;

impl Store<'_> {
    /// How many notes `source` has in force, and those notes: first the ones that came up most
    /// often, then the rules, then the newest. The standing rules are given anyway, and left out.
    pub fn most_useful_notes(&self, source: SourceId) -> (usize, impl Iterator<Item = Entry>) {
        let mut recalls: HashMap<Name, usize> = HashMap::new();
        let recorded = activity::recorded(self.env, &self.project.root).into_iter();
        for label in recorded.filter(|one| one.on != Phase::Start).flat_map(|one| one.shown) {
            *recalls.entry(Name::new(&Link::File(label), source)).or_default() += 1;
        }

        let index = self.index();
        let listed = index.numbers_with(Flags::LISTED);
        let mut notes: Vec<u32> =
            listed.filter(|&number| index.doc(number).is_entry_from(source)).collect();
        notes.sort_by_cached_key(|&number| {
            let doc = index.doc(number);
            Reverse((
                recalls.get(&doc.entry_name()).copied(),
                doc.has(Flags::RULE),
                doc.precedence(),
            ))
        });
        let count = notes.len();
        (
            count,
            notes
                .into_iter()
                .filter_map(|number| self.entry(number))
                .filter(|note| self.may_recall(note)),
        )
    }
}
