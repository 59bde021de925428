//! Looks a prompt's terms up in an index, and weighs each by how rare it is there.

use crate::analysis::analyzer::Analyzer;
use crate::analysis::common_words::Discount;
use crate::analysis::term::Sigil;
use crate::corpus::{Corpus, Field, Posting, by_document};
use crate::query::{Query, Term, ViewTerm};
use crate::scoring::bm25::idf;
use crate::scoring::near_miss::PromptWord;

/// Added to the size of the corpus, so that in a pack of five a word that two notes share is not
/// taken for a common one.
const PRIOR_ENTRIES: f32 = 20.0;
/// Rarity is raised to this power, which flattens the difference between rare and common words.
const RARITY_EXPONENT: f32 = 0.8;
/// Near misses are tried for this many of a prompt's terms.
const MAX_NEAR_MISS_TERMS: usize = 60;

/// What a corpus holds of each term of a query.
pub struct Matches<'a> {
    pub(crate) query: &'a Query,
    /// One for each of the query's terms, in the same order.
    pub(crate) terms: Vec<Match>,
}

/// What a corpus holds of one term.
pub(crate) struct Match {
    /// The postings of all `forms`, in the order of the documents.
    pub postings: Vec<Posting>,
    /// The term's own stem, then those of its near misses.
    pub forms: Vec<String>,
    /// The term's own weight times its rarity.
    pub weight: f32,
    pub discount: Discount,
    /// For an everyday word, the documents in which it is a whole cue, in order.
    whole_cue_of: Vec<u32>,
}

impl<'a> Matches<'a> {
    pub fn find(query: &'a Query, corpus: &impl Corpus) -> Self {
        let analyzer = Analyzer::default();
        let size = corpus.size() as f32 + PRIOR_ENTRIES;

        let mut terms = Vec::with_capacity(query.terms.len());
        for (index, term) in query.terms.iter().enumerate() {
            let mut postings = corpus.postings(&term.text);
            let mut forms = vec![term.text.clone()];
            if index < MAX_NEAR_MISS_TERMS
                && let Some(word) = &term.spelling
            {
                let is_unknown = postings.is_empty();
                let word = PromptWord { word, is_foreign: query.is_foreign, is_unknown };
                for near_miss in word.near_misses(corpus) {
                    let stem = analyzer.stem(&near_miss);
                    if !forms.contains(&stem) {
                        postings.extend(corpus.postings(&stem));
                        forms.push(stem);
                    }
                }
            }
            if forms.len() > 1 {
                postings.sort_by_key(|posting| posting.document);
            }

            let weight = weigh(term, &postings, size);
            let whole_cue_of = whole_cue_of(term, &postings, corpus);
            terms.push(Match { postings, forms, weight, discount: term.discount, whole_cue_of });
        }
        Self { query, terms }
    }

    /// The prompt's words that stand in `document`, rarest first.
    pub fn words_in(&self, document: u32) -> Vec<String> {
        let mut found: Vec<usize> = (0..self.terms.len())
            .filter(|&term| !self.terms[term].in_document(document).is_empty())
            .collect();
        found.sort_by(|&one, &other| self.terms[other].weight.total_cmp(&self.terms[one].weight));
        found.into_iter().map(|term| self.query.terms[term].word().to_owned()).collect()
    }

    /// What a term weighs in one view of the prompt.
    pub(crate) fn weight(&self, term: ViewTerm) -> f32 {
        self.terms[term.index].weight * term.emphasis
    }

    /// What a term weighs in one view of the prompt, if it is found in a body.
    pub(crate) fn body_weight(&self, term: ViewTerm) -> f32 {
        self.weight(term) * self.terms[term.index].discount.body
    }
}

impl Match {
    /// The discount in `document`. A word that is a whole cue gets none, however common it is.
    pub(crate) fn discount_in(&self, document: u32) -> Discount {
        let is_whole_cue = self.whole_cue_of.binary_search(&document).is_ok();
        if is_whole_cue { Discount::NONE } else { self.discount }
    }

    pub(crate) fn in_document(&self, document: u32) -> &[Posting] {
        let start = self.postings.partition_point(|posting| posting.document < document);
        let rest = &self.postings[start..];
        &rest[..rest.partition_point(|posting| posting.document == document)]
    }
}

fn whole_cue_of(term: &Term, postings: &[Posting], corpus: &impl Corpus) -> Vec<u32> {
    if !term.discount.is_everyday() || !postings.iter().any(|found| found.hit.is_in(Field::Cues)) {
        return Vec::new();
    }
    let marks = corpus.postings(&Sigil::WholeCue.term(term.text.chars()));
    marks.into_iter().map(|posting| posting.document).collect()
}

/// The term's weight times its rarity, which is 1 for a term in one document or none, and falls as
/// more documents hold it.
fn weigh(term: &Term, postings: &[Posting], size: f32) -> f32 {
    let documents = by_document(postings).count();
    let rarity = (idf(size, documents.max(1)) / idf(size, 1)).powf(RARITY_EXPONENT);
    let weight = if documents == 0 { term.weights.unknown } else { term.weights.known };
    rarity * weight
}
