//! Scores the documents of an index and puts them in order, for notes and observations alike.

use std::collections::BinaryHeap;

use memkit_core::{Entry, Kind};
use memkit_rank::Matches;
use memkit_rank::notes::{self, Scored, Shape};

use crate::cache::Index;

/// The score factor for diary entries. They record past events, so notes rank above them.
const DIARY_PRIOR: f32 = 0.8;

#[derive(Clone, Debug)]
pub struct Ranked {
    pub entry: Entry,
    pub score: f32,
    /// The prompt's words that it holds, rarest first.
    pub words: Vec<String>,
    /// Whether the match was on an entry that this one superseded.
    pub replaces: bool,
}

/// Every document that matches, in no order.
pub(crate) fn score(index: &Index, matches: &Matches) -> Vec<Scored> {
    notes::score(matches, index.doc_count(), |number| {
        let doc = index.doc(number);
        let prior = if doc.is_kind(Kind::Diary) { DIARY_PRIOR } else { 1.0 };
        Shape { lengths: doc.lengths, prior }
    })
}

/// Gives `scores` back with the best first. Few are usually wanted, so the rest are never sorted.
pub(crate) fn best_first(index: &Index, scores: Vec<Scored>) -> impl Iterator<Item = Scored> {
    // Scores are positive, and the bits of positive floats sort in the order of their values.
    let keys = scores.into_iter().map(|Scored { document, score }| {
        (score.to_bits(), index.doc(document).precedence(), document)
    });
    let mut heap: BinaryHeap<_> = keys.collect();
    std::iter::from_fn(move || heap.pop())
        .map(|(bits, _, document)| Scored { document, score: f32::from_bits(bits) })
}
