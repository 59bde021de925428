//! Scores the documents of an index and puts them in order, for notes and observations alike.

use std::collections::BinaryHeap;

use memkit_core::{Entry, Kind};
use memkit_rank::Matches;
use memkit_rank::notes::{self, Scored, Shape};

use crate::cache::{Index, Precedence};

/// A diary entry says what happened once, and a note what holds, so the note goes first.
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
    notes::score(matches, index.slots(), |number| {
        let doc = index.doc(number);
        let prior = if doc.is_kind(Kind::Diary) { DIARY_PRIOR } else { 1.0 };
        Shape { lengths: doc.lengths(), prior }
    })
}

/// Gives `scores` back with the best first. Few are usually wanted, so the rest are never sorted.
pub(crate) fn best_first(index: &Index, scores: Vec<Scored>) -> impl Iterator<Item = Scored> {
    let standings = scores.into_iter().map(|Scored { document, score }| Standing {
        score_bits: score.to_bits(),
        precedence: index.doc(document).precedence(),
        document,
    });
    let mut heap: BinaryHeap<Standing> = standings.collect();
    std::iter::from_fn(move || heap.pop()).map(|standing| Scored {
        document: standing.document,
        score: f32::from_bits(standing.score_bits),
    })
}

/// Compared field by field, and the greatest goes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Standing {
    /// Scores are positive, and the bits of positive floats are in the order of their values.
    score_bits: u32,
    precedence: Precedence,
    document: u32,
}
