//! Looks a prompt's terms up in an index, forgiving slips and inflections, and weighs them.

use crate::analyzer::{Analyzer, FOREIGN, Hit, LONG_WORD, SPELLED};
use crate::query::{Query, Term};

/// Counts as if the pack had this many more entries, so that in a pack of five a word that two
/// notes share is not taken for a common one.
const PRIOR_ENTRIES: f32 = 20.0;
/// Flattens the difference between rare and common words.
const RARITY: f32 = 0.8;
/// Near misses are tried for this many of a prompt's terms.
const MOST_FORGIVEN: usize = 60;

/// An index of numbered documents.
pub trait Corpus {
    /// How many documents count.
    fn size(&self) -> usize;
    /// Every place where `term` stands, in the order of the documents.
    fn hits(&self, term: &str) -> Vec<(u32, Hit)>;
    /// The terms filed under one of the keys that [`affixes`] gives, sorted.
    fn filed_under(&self, affix: &str) -> Vec<String>;
}

/// The keys under which an index must file `term`. One slip leaves either end of a word intact.
pub fn affixes(term: &str) -> Option<[String; 2]> {
    term.strip_prefix([SPELLED, FOREIGN]).map(keys)
}

fn keys(word: &str) -> [String; 2] {
    [
        ['^'].into_iter().chain(word.chars().take(3)).collect(),
        ['$'].into_iter().chain(word.chars().rev().take(3)).collect(),
    ]
}

/// What a corpus holds of each term of a query.
pub struct Matches<'a> {
    pub(crate) query: &'a Query,
    pub(crate) terms: Vec<Match>,
}

pub(crate) struct Match {
    pub hits: Vec<(u32, Hit)>,
    /// The terms that were accepted for it, its own first.
    pub forms: Vec<String>,
    pub documents: usize,
    pub weight: f32,
}

impl<'a> Matches<'a> {
    pub fn find(query: &'a Query, corpus: &impl Corpus) -> Self {
        let analyzer = Analyzer::default();
        let size = corpus.size() as f32 + PRIOR_ENTRIES;
        let terms = query.terms.iter().enumerate().map(|(index, term)| {
            let (mut hits, mut forms) = (corpus.hits(&term.text), vec![term.text.clone()]);
            if index < MOST_FORGIVEN {
                for word in near_misses(term, query.foreign, hits.is_empty(), corpus) {
                    let stem = analyzer.stem(&word);
                    if !forms.contains(&stem) {
                        hits.extend(corpus.hits(&stem));
                        forms.push(stem);
                    }
                }
            }
            if forms.len() > 1 {
                hits.sort_by_key(|hit| hit.0);
            }
            let documents = hits.chunk_by(|one, other| one.0 == other.0).count();
            let rarity = (idf(size, documents.max(1)) / idf(size, 1)).powf(RARITY);
            Match {
                weight: rarity * if hits.is_empty() { term.weights.1 } else { term.weights.0 },
                hits,
                forms,
                documents,
            }
        });
        Self { query, terms: terms.collect() }
    }

    /// The prompt's words that stand in `document`, rarest first.
    pub fn words_in(&self, document: u32) -> Vec<String> {
        let mut found: Vec<(&Match, &Term)> = self
            .terms
            .iter()
            .zip(&self.query.terms)
            .filter(|(found, _)| !found.in_document(document).is_empty())
            .collect();
        found.sort_by(|one, other| other.0.weight.total_cmp(&one.0.weight));
        found
            .into_iter()
            .map(|(_, term)| term.spelling.as_ref().unwrap_or(&term.text).clone())
            .collect()
    }
}

impl Match {
    pub fn in_document(&self, document: u32) -> &[(u32, Hit)] {
        let rest = &self.hits[self.hits.partition_point(|hit| hit.0 < document)..];
        &rest[..rest.partition_point(|hit| hit.0 == document)]
    }
}

pub(crate) fn idf(size: f32, documents: usize) -> f32 {
    (1.0 + (size - documents as f32 + 0.5).max(0.5) / (documents as f32 + 0.5)).ln()
}

/// The corpus's words that `term` may stand for: other forms of a foreign word, or, where the term
/// is `unknown`, a rare word that is one slip away.
fn near_misses(term: &Term, foreign: bool, unknown: bool, corpus: &impl Corpus) -> Vec<String> {
    let Some(word) = &term.spelling else { return Vec::new() };
    let length = word.chars().count();
    if length < 3 {
        return Vec::new();
    }
    let [start, end] = keys(word);
    let mut filed = corpus.filed_under(&start);
    if length >= LONG_WORD && (unknown || foreign) {
        filed.extend(corpus.filed_under(&end));
    }
    filed.retain(|recorded| {
        let other = &recorded[1..];
        let inflected =
            (foreign || recorded.starts_with(FOREIGN)) && other != word && same_root(word, other);
        let slip = unknown
            && length >= LONG_WORD
            && other.len().abs_diff(word.len()) <= 2
            && strsim::osa_distance(word, other) == 1;
        // An index may still list a word whose notes are gone.
        let documents = || corpus.hits(recorded).chunk_by(|one, other| one.0 == other.0).count();
        inflected && documents() > 0
            || slip && (1..=8.max(corpus.size() / 4)).contains(&documents())
    });
    filed.into_iter().map(|recorded| recorded[1..].to_owned()).collect()
}

/// Whether two words differ only in their endings, or one is a long part of a compound.
fn same_root(one: &str, other: &str) -> bool {
    let (lengths, shared) = (
        [one, other].map(|word| word.chars().count()),
        one.chars().zip(other.chars()).take_while(|(a, b)| a == b).count(),
    );
    let (shorter, longer) = (lengths[0].min(lengths[1]), lengths[0].max(lengths[1]));
    let ending = match shared {
        0..=2 => 0,
        3 => 1 + usize::from(!one.is_ascii()),
        4 => 2,
        5 => 3,
        _ => 4,
    };
    longer - shared <= ending
        || shared >= 5 && shared == shorter
        || shared >= 7 && shorter - shared <= 2
        || shorter >= LONG_WORD && (one.ends_with(other) || other.ends_with(one))
}
