//! Finds a fact by what its text names or quotes: a file, a command, an error.

use std::collections::{BTreeSet, HashSet};

use memkit_core::{Entry, text};
use memkit_rank::Corpus;

use crate::labels::{Mention, QUOTE_TERM, digest_of_start, quotes, word_starts};
use crate::store::Store;

pub struct Quoting {
    pub entry: Entry,
    /// The longest of its quotes that was found.
    pub quote: String,
}

impl Store<'_> {
    /// The notes that mention exactly this file or command. `None` if more than `limit` do.
    pub fn naming(&self, named: Mention, limit: usize) -> Option<Vec<Entry>> {
        let numbers = self.index.numbers_holding(&named.term());
        if numbers.len() > limit {
            return None;
        }
        let entries = numbers.into_iter().filter_map(|number| self.entry(number));
        Some(entries.filter(|entry| self.may_recall(entry)).collect())
    }

    /// The facts that quote a part of `output` verbatim, ignoring white space.
    pub fn quoting(&self, output: &str) -> Vec<Quoting> {
        let stored = self.index.postings(QUOTE_TERM);
        if stored.is_empty() {
            return Vec::new();
        }
        let output = text::one_line(output);
        let starts: HashSet<u32> = word_starts(&output).filter_map(digest_of_start).collect();
        let likely = stored.iter().filter(|posting| starts.contains(&posting.hit.position()));
        let numbers: BTreeSet<u32> = likely.map(|posting| posting.document).collect();

        let mut found = Vec::new();
        for entry in numbers.into_iter().filter_map(|number| self.entry(number)) {
            let matching = quotes(&entry).filter(|quote| output.contains(quote));
            if let Some(quote) = matching.max_by_key(String::len)
                && self.may_recall(&entry)
            {
                found.push(Quoting { entry, quote });
            }
        }
        found.sort_by_key(|quoting| {
            (std::cmp::Reverse(quoting.quote.len()), quoting.entry.id.clone())
        });
        found
    }
}
