//! Ranks the store's entries for a prompt or a query.

use std::collections::HashSet;

use anyhow::Result;
use memkit_core::{Entry, Kind, Meaning};
use memkit_rank::notes::{self, Gate, Shape};
use memkit_rank::passage::Focus;
use memkit_rank::{Corpus, Matches, Query};

use crate::cache::{Index, flag};
use crate::{Scope, Store};

/// A diary entry says what happened once, and a note what holds, so the note goes first.
const DIARY: f32 = 0.8;
/// The share of a fused score that comes from meaning.
const MEANING_SHARE: f32 = 0.5;
/// Below this similarity, meaning adds nothing.
pub(crate) const UNRELATED: f32 = 0.15;

#[derive(Clone, Debug)]
pub struct Ranked {
    pub entry: Entry,
    pub score: f32,
    /// The prompt's words that it holds, rarest first.
    pub words: Vec<String>,
    /// Whether the match was on an entry that this one superseded.
    pub replaces: bool,
}

pub struct Ranking {
    /// The best first.
    pub entries: Vec<Ranked>,
    pub focus: Focus,
    pub gate: Gate,
}

impl Store<'_> {
    /// The best `most` entries for the hook, which leaves out items that wait for a trigger.
    pub fn rank(&self, prompt: &str, most: usize) -> Ranking {
        let query = Query::new(prompt);
        let matches = Matches::find(&query, &self.index);
        let mut scores = score(&self.index, &matches);
        scores.retain(|&(number, _)| self.index.docs[number as usize].flags & flag::UNRANKED == 0);
        let gate = Gate::new(self.index.size(), self.project.config.strictness);
        Ranking { entries: self.best(scores, &matches, most), focus: Focus::new(&matches), gate }
    }

    /// The best `most` of all entries, by words, and by meaning too where there is a model.
    pub fn search(
        &self,
        words: &str,
        most: usize,
        meaning: Option<&dyn Meaning>,
    ) -> Result<Ranking> {
        let query = Query::new(words);
        let matches = Matches::find(&query, &self.index);
        let mut scores = score(&self.index, &matches);
        if let Some(meaning) = meaning {
            let texts: Vec<(u32, String)> = self
                .index
                .numbers()
                .filter_map(|number| Some((number, self.index.entry(number)?)))
                .map(|(number, entry)| {
                    (
                        number,
                        [entry.title, entry.summary, entry.cues.join(". "), entry.body].join("\n"),
                    )
                })
                .collect();
            let keys: Vec<u64> = texts.iter().map(|text| memkit_core::hash(&text.1)).collect();
            let similarities = meaning.similarities(words, &keys, &|at| texts[at].1.clone())?;
            let mut fused = vec![0.0; self.index.docs.len()];
            // A score of twice the gate is as sure a match as a similarity of a half.
            let scale = 4.0 * Gate::new(self.index.size(), 1.0).threshold;
            scores.iter().for_each(|&(number, score)| {
                fused[number as usize] = (1.0 - MEANING_SHARE) * score
            });
            texts.iter().zip(similarities).for_each(|(text, similarity)| {
                fused[text.0 as usize] +=
                    MEANING_SHARE * scale * (similarity.unwrap_or(0.0) - UNRELATED).max(0.0)
            });
            scores = (0..).zip(fused).filter(|scored| scored.1 > 0.0).collect();
        }
        Ok(Ranking {
            entries: self.best(scores, &matches, most),
            focus: Focus::new(&matches),
            gate: Gate { threshold: 0.0 },
        })
    }

    /// Each superseded entry gives way to its successor, and of two copies one is kept.
    fn best(&self, scores: Vec<(u32, f32)>, matches: &Matches, most: usize) -> Vec<Ranked> {
        let mut seen = HashSet::new();
        let ranked = in_order(&self.index, scores).filter_map(|(number, score)| {
            let current = self.in_force(number)?;
            Some(Ranked {
                entry: self.entry(current)?,
                score,
                words: matches.words_in(number),
                replaces: current != number,
            })
        });
        ranked
            .filter(|ranked| {
                self.scope == Scope::Archive || seen.insert(ranked.entry.fingerprint())
            })
            .take(most)
            .collect()
    }
}

pub(crate) fn score(index: &Index, matches: &Matches) -> Vec<(u32, f32)> {
    notes::score(matches, index.docs.len(), |number| {
        let doc = &index.docs[number as usize];
        Shape {
            lengths: doc.lengths,
            prior: if doc.kind == Kind::Diary as u8 { DIARY } else { 1.0 },
        }
    })
}

/// The best first, and among equals the most recent. Nothing in the order depends on the cache.
pub(crate) fn in_order(index: &Index, scores: Vec<(u32, f32)>) -> impl Iterator<Item = (u32, f32)> {
    let key = |(number, score): (u32, f32)| {
        let doc = &index.docs[number as usize];
        (score.to_bits(), doc.moment, u8::MAX - doc.origin, doc.order, doc.name, number)
    };
    let mut heap: std::collections::BinaryHeap<_> = scores.into_iter().map(key).collect();
    std::iter::from_fn(move || heap.pop().map(|key| (key.5, f32::from_bits(key.0))))
}
