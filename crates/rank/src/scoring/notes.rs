//! Scores entries against a prompt.
//!
//! A score is the weight that an entry earns, by BM25F and by where the words stand, as a share of
//! the weight of the whole prompt. So one threshold serves short and long prompts alike.

use crate::corpus::{Field, Lengths, by_document};
use crate::query::{Purpose, View};
use crate::scoring::bm25f::{self, Count};
use crate::scoring::evidence::Evidence;
use crate::scoring::matching::Matches;
use crate::scoring::proximity;

/// Added to the prompt's weight, so that a word or two is not enough by itself.
const PRIOR_WEIGHT: f32 = 9.0;
/// Chance matches grow a little faster than a prompt does, so its weight is raised to this power.
const GROWTH_EXPONENT: f32 = 1.1;
/// The weight of a usual prompt, which [`GROWTH_EXPONENT`] leaves unchanged.
const USUAL_PROMPT_WEIGHT: f32 = 12.0;

/// Only English has a full table of common words, so a prompt in another language scores too high.
/// Without its table, English is as quiet with this factor as it is with the table.
const OTHER_LANGUAGE_FACTOR: f32 = 0.7;

/// Positions are looked at for about this many of the best entries.
const SHORTLIST: usize = 40;
/// For each step of a plan, only this many entries are scored at all.
const STEP_SHORTLIST: usize = 4;
/// A body is long when it has more than this many times the usual number of words.
const LONG_BODY: f32 = 3.0;

/// Cues give an entry more words to match by chance, so its score is divided by up to this.
const CUED_HANDICAP: f32 = 1.24;
/// The number of words in its cues from which an entry bears all of [`CUED_HANDICAP`].
const FULLY_CUED_WORDS: f32 = 12.0;

/// What the ranking knows of an entry besides its terms.
pub struct Shape {
    pub lengths: Lengths,
    /// A factor on the entry's score.
    pub prior: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Scored {
    pub document: u32,
    pub score: f32,
}

impl Scored {
    /// The documents that scored at all, from a list with a place for every document number.
    pub(crate) fn above_zero(scores: Vec<f32>) -> Vec<Self> {
        let all = (0..).zip(scores).map(|(document, score)| Self { document, score });
        all.filter(|scored| scored.score > 0.0).collect()
    }
}

/// Every entry that shares a term with the prompt, in no order.
///
/// Every document's number is below `slots`. An entry gets the score of the view that suits it
/// best.
pub fn score(matches: &Matches, slots: usize, shape: impl Fn(u32) -> Shape) -> Vec<Scored> {
    let query = matches.query;
    let is_undiscounted = query.purpose != Purpose::Search && !query.is_english();
    let language_factor = if is_undiscounted { OTHER_LANGUAGE_FACTOR } else { 1.0 };

    let mut best = vec![0.0f32; slots];
    for view in &matches.query.views {
        let sums = bm25f_sums(matches, view, slots, &shape);
        let prompt_weight = prompt_weight(matches, view);
        let cutoff = shortlist_cutoff(&sums, if view.is_step { STEP_SHORTLIST } else { SHORTLIST });

        for (document, &sum) in (0..).zip(&sums).filter(|&(_, &sum)| sum > 0.0) {
            if view.is_step && sum < cutoff {
                continue;
            }
            let Shape { lengths, prior } = shape(document);
            // A long body scores little by its counts, so it always gets a look at its passages.
            let bonus = if sum >= cutoff || has_long_body(&lengths) {
                proximity::bonus(matches, view, document, &lengths)
            } else {
                0.0
            };

            let share = (sum + bonus) / prompt_weight;
            let score = share * view.factor * language_factor * prior / cue_handicap(&lengths);
            best[document as usize] = best[document as usize].max(score);
        }
    }
    Scored::above_zero(best)
}

/// The weight that each document earns by how often it holds the terms of `view`. Everyday words
/// alone earn nothing.
fn bm25f_sums(
    matches: &Matches,
    view: &View,
    slots: usize,
    shape: &impl Fn(u32) -> Shape,
) -> Vec<f32> {
    let mut evidence = vec![Evidence::default(); slots];
    for &term in &view.terms {
        let weight = matches.weight(term);
        let found = &matches.terms[term.index];
        for postings in by_document(&found.postings) {
            let document = postings[0].document;
            let count = Count::of(postings, &shape(document).lengths);
            evidence[document as usize].add(weight, found.discount_in(document), count, postings);
        }
    }
    evidence.iter().map(|found| if found.is_sufficient() { found.earned } else { 0.0 }).collect()
}

/// The weight of the whole view, of which an entry's score is a share.
fn prompt_weight(matches: &Matches, view: &View) -> f32 {
    let mut total = PRIOR_WEIGHT;
    for &term in &view.terms {
        total += matches.body_weight(term);
    }
    USUAL_PROMPT_WEIGHT * (total / USUAL_PROMPT_WEIGHT).powf(GROWTH_EXPONENT)
}

/// The lowest sum that is on the shortlist.
fn shortlist_cutoff(sums: &[f32], length: usize) -> f32 {
    let mut matched: Vec<f32> = sums.iter().copied().filter(|&sum| sum > 0.0).collect();
    if matched.len() <= length {
        return 0.0;
    }
    matched.select_nth_unstable_by(length, |one, other| other.total_cmp(one));
    matched[length]
}

fn has_long_body(lengths: &Lengths) -> bool {
    lengths[Field::Body as usize] as f32 > LONG_BODY * bm25f::params(Field::Body).usual_words
}

/// From 1, for an entry with no cues, to [`CUED_HANDICAP`].
fn cue_handicap(lengths: &Lengths) -> f32 {
    let share = (lengths[Field::Cues as usize] as f32 / FULLY_CUED_WORDS).min(1.0);
    1.0 + (CUED_HANDICAP - 1.0) * share
}

#[cfg(test)]
mod tests;
