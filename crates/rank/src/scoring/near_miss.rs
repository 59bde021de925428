//! Finds the words of a corpus that a prompt's word may stand for, though their stems differ.
//!
//! There are two kinds: a typo (`thumbnials` for `thumbnails`), and another form of a word in a
//! language that we have no stemmer for (`zalohy` for `zalohu`).

use crate::analysis::term::{AFFIX_LETTERS, LONG_WORD, Sigil, Spelling, prefix_key, suffix_key};
use crate::corpus::{Corpus, by_document};

/// A typo is matched only to a word that is in at most a quarter of the documents, or in this many.
const FEW_DOCUMENTS: usize = 8;

/// A word of the prompt.
pub(crate) struct PromptWord<'a> {
    /// Folded, but not stemmed.
    pub word: &'a str,
    /// Whether the prompt is in a language other than English.
    pub is_foreign: bool,
    /// Whether no document holds the word's stem.
    pub is_unknown: bool,
}

impl PromptWord<'_> {
    /// The corpus's words that this one may stand for. A word may be listed twice.
    pub(crate) fn near_misses(&self, corpus: &impl Corpus) -> Vec<String> {
        if self.word.chars().count() < AFFIX_LETTERS {
            return Vec::new();
        }

        let mut candidates = corpus.terms_with_affix(&prefix_key(self.word));
        if self.is_long() && (self.is_unknown || self.is_foreign) {
            candidates.extend(corpus.terms_with_affix(&suffix_key(self.word)));
        }

        let mut words = Vec::new();
        for term in &candidates {
            let Some(spelling) = Spelling::parse(term) else { continue };
            let max_documents = if self.is_form_of(&spelling) {
                usize::MAX
            } else if self.is_typo_of(spelling.word) {
                FEW_DOCUMENTS.max(corpus.size() / 4)
            } else {
                continue;
            };
            // An index may still list a word whose documents are all gone.
            let documents = by_document(&corpus.postings(term)).count();
            if (1..=max_documents).contains(&documents) {
                words.push(spelling.word.to_owned());
            }
        }
        words
    }

    fn is_form_of(&self, other: &Spelling) -> bool {
        let has_no_stemmer = self.is_foreign || other.sigil == Sigil::Foreign;
        has_no_stemmer && other.word != self.word && same_root(self.word, other.word)
    }

    /// Whether one letter was added, left out, changed, or swapped with its neighbour.
    fn is_typo_of(&self, other: &str) -> bool {
        self.is_unknown
            // The lengths rule most words out, and cost less than the distance.
            && other.len().abs_diff(self.word.len()) <= 2
            && self.is_long()
            && strsim::osa_distance(self.word, other) == 1
    }

    fn is_long(&self) -> bool {
        self.word.chars().count() >= LONG_WORD
    }
}

/// Whether two words differ only in their endings, or one is a long part of a compound.
fn same_root(word: &str, other: &str) -> bool {
    let word_letters = word.chars().count();
    let other_letters = other.chars().count();
    let shorter = word_letters.min(other_letters);
    let longer = word_letters.max(other_letters);
    let shared = word.chars().zip(other.chars()).take_while(|(one, other)| one == other).count();

    // `zalohu` and `zalohy`.
    let endings_differ = longer - shared <= longest_ending(word, shared);
    // `daten` and `datenbankmigration`.
    let starts_compound = shared >= 5 && shared == shorter;
    // `rechnungen` and `rechnungsnummer`.
    let root_starts_compound = shared >= 7 && shorter - shared <= 2;
    // `migration` and `datenbankmigration`.
    let ends_compound = shorter >= LONG_WORD && (word.ends_with(other) || other.ends_with(word));

    endings_differ || starts_compound || root_starts_compound || ends_compound
}

/// How many letters may follow a root of `root_letters`. The longer the root, the less likely it
/// is that two words share it by chance.
fn longest_ending(word: &str, root_letters: usize) -> usize {
    match root_letters {
        0..=2 => 0,
        3 if word.is_ascii() => 1,
        3 | 4 => 2,
        5 => 3,
        _ => 4,
    }
}

#[cfg(test)]
mod tests;
