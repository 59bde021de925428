//! How alike two texts are, by the share of terms that they have in common.

use rapidhash::fast::RapidHashMap;

use crate::analysis::analyzer::Analyzer;
use crate::analysis::term::TermId;

/// Texts are compared only if they share one of this many of their rarest terms.
const PROBES: usize = 4;
/// A term in more texts than this suggests no pair.
const MAX_HOLDERS: usize = 30;
/// A text with fewer terms is too short to be called a duplicate.
const MIN_TERMS: usize = 3;
/// Every rule has this label, so it makes no two alike.
const RULE_LABEL: &str = "How to apply";

/// The indexes of the texts that hold each term.
type Holders = RapidHashMap<TermId, Vec<usize>>;

/// The similarity of two texts, from 0, with no term in common, to 1.
pub fn between(one: &str, other: &str) -> f32 {
    let mut analyzer = Analyzer::default();
    overlap(&terms(&mut analyzer, one), &terms(&mut analyzer, other))
}

/// Two texts, by their indexes.
#[derive(Debug, PartialEq)]
pub struct Duplicate {
    pub copy: usize,
    /// The first text that the copy resembles.
    pub original: usize,
}

/// Each text whose similarity to an earlier one is at least `threshold`.
pub fn near_duplicates<'a>(texts: impl Iterator<Item = &'a str>, threshold: f32) -> Vec<Duplicate> {
    let mut analyzer = Analyzer::default();
    let mut sets = Vec::new();
    let mut holders = Holders::default();
    for (index, text) in texts.enumerate() {
        let set = terms(&mut analyzer, text);
        for &term in &set {
            holders.entry(term).or_default().push(index);
        }
        sets.push(set);
    }

    let mut duplicates = Vec::new();
    for (index, set) in sets.iter().enumerate().filter(|(_, set)| set.len() >= MIN_TERMS) {
        let earlier = candidates(set, &holders).filter(|&other| other < index);
        if let Some(original) =
            earlier.filter(|&other| overlap(set, &sets[other]) >= threshold).min()
        {
            duplicates.push(Duplicate { copy: index, original });
        }
    }
    duplicates
}

/// The texts that share one of the rarest terms of `set`. Comparing with all would take too long.
fn candidates<'a>(set: &[TermId], holders: &'a Holders) -> impl Iterator<Item = usize> + use<'a> {
    let mut lists: Vec<&Vec<usize>> = set
        .iter()
        .map(|term| &holders[term])
        .filter(|texts| (2..=MAX_HOLDERS).contains(&texts.len()))
        .collect();
    lists.sort_by_key(|texts| texts.len());
    lists.into_iter().take(PROBES).flatten().copied()
}

fn terms(analyzer: &mut Analyzer, text: &str) -> Vec<TermId> {
    analyzer.distinct_terms(&text.replace(RULE_LABEL, ""))
}

/// The Dice coefficient of two sorted sets.
fn overlap(one: &[TermId], other: &[TermId]) -> f32 {
    let shared = one.iter().filter(|term| other.binary_search(term).is_ok()).count();
    // One shared term is chance: "Use pnpm" and "Use tabs" are not half alike.
    if shared < 2 {
        return 0.0;
    }
    2.0 * shared as f32 / (one.len() + other.len()) as f32
}

#[cfg(test)]
mod tests;
