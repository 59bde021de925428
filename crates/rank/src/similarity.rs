//! How alike two texts are, by the share of terms that they have in common.

use rapidhash::fast::RapidHashMap;

use crate::analyzer::{Analyzer, TermId};

/// Texts are compared only if they share one of this many of their rarest terms.
const PROBES: usize = 4;
/// A term in more texts than this suggests no pair.
const CROWD: usize = 30;

fn terms(analyzer: &mut Analyzer, text: &str) -> Vec<TermId> {
    // Every rule has these labels.
    let mut terms: Vec<TermId> = analyzer
        .tokens(&text.replace("How to apply", ""))
        .0
        .iter()
        .map(|token| token.term)
        .collect();
    terms.sort_unstable();
    terms.dedup();
    terms
}

fn overlap(one: &[TermId], other: &[TermId]) -> f32 {
    let shared = one.iter().filter(|term| other.binary_search(term).is_ok()).count();
    // "Use pnpm" and "Use tabs" are not half alike.
    if shared < 2 { 0.0 } else { 2.0 * shared as f32 / (one.len() + other.len()) as f32 }
}

/// From 0, with no term in common, to 1.
pub fn between(one: &str, other: &str) -> f32 {
    let mut analyzer = Analyzer::default();
    overlap(&terms(&mut analyzer, one), &terms(&mut analyzer, other))
}

/// Each text that is at least `least` alike with an earlier one, and the first such.
pub fn near_duplicates<'a>(
    texts: impl Iterator<Item = &'a str>,
    least: f32,
) -> Vec<(usize, usize)> {
    let mut analyzer = Analyzer::default();
    let sets: Vec<Vec<TermId>> = texts.map(|text| terms(&mut analyzer, text)).collect();
    let mut holders: RapidHashMap<TermId, Vec<usize>> = RapidHashMap::default();
    sets.iter().enumerate().for_each(|(index, set)| {
        set.iter().for_each(|&term| holders.entry(term).or_default().push(index))
    });
    let earlier = |(index, set): (usize, &Vec<TermId>)| {
        let mut shared: Vec<&Vec<usize>> = set
            .iter()
            .map(|term| &holders[term])
            .filter(|holders| (2..=CROWD).contains(&holders.len()))
            .collect();
        shared.sort_by_key(|holders| holders.len());
        let candidates = shared.into_iter().take(PROBES).flatten().copied();
        candidates
            .filter(|&other| other < index && set.len() >= 3 && overlap(set, &sets[other]) >= least)
            .min()
            .map(|other| (index, other))
    };
    sets.iter().enumerate().filter_map(earlier).collect()
}
