//! Picks the part of a long text that bears on a prompt.

use std::ops::Range;

use memkit_core::text::utf16_len;

use crate::analysis::analyzer::Analyzer;
use crate::query::Query;
use crate::scoring::matching::Matches;

/// A sentence longer than this is split between words.
const MAX_SENTENCE_BYTES: usize = 240;
/// What ends a sentence.
const SENTENCE_ENDS: [&str; 3] = ["\n", ". ", "。"];
/// A note opens with its point, so a later passage must be this many times as good to be chosen.
const OPENING_ADVANTAGE: f32 = 1.15;

/// The terms to look for in a text. With none, the best passage is the opening.
#[derive(Clone, Debug, Default)]
pub struct Focus {
    terms: Vec<FocusTerm>,
}

#[derive(Clone, Debug)]
struct FocusTerm {
    /// The stems that count as this term.
    forms: Vec<String>,
    weight: f32,
}

/// A line, a sentence, or a part of a long one. A passage is made of whole sentences.
struct Sentence {
    range: Range<usize>,
    /// The length in UTF-16 units.
    units: usize,
    /// The terms that it holds, as indexes into the focus.
    terms: Vec<usize>,
}

struct Passage {
    range: Range<usize>,
    /// The weight of the distinct terms that it holds.
    weight: f32,
}

impl Focus {
    /// A focus on the prompt's terms that the corpus holds.
    pub fn new(matches: &Matches) -> Self {
        let known = matches.terms.iter().filter(|term| !term.postings.is_empty());
        let terms = known.map(|term| FocusTerm {
            forms: term.forms.clone(),
            weight: term.weight * term.discount.body,
        });
        Self { terms: terms.collect() }
    }

    /// A focus on the terms of `words`, all of one weight.
    pub fn on(words: &str) -> Self {
        let terms = Query::new(words).terms.into_iter();
        let terms = terms.map(|term| FocusTerm { forms: vec![term.text], weight: 1.0 });
        Self { terms: terms.collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    /// The best passage of `text` that is at most `limit` UTF-16 units long: the one that holds the
    /// most weight, and the first of equals.
    pub fn best(&self, text: &str, limit: usize) -> Range<usize> {
        self.best_passage(text, limit).map_or(0..0, |best| best.range)
    }

    /// The weight of the terms in the passage that [`best`](Self::best) picks.
    pub fn weight_of_best(&self, text: &str, limit: usize) -> f32 {
        self.best_passage(text, limit).map_or(0.0, |best| best.weight)
    }

    fn best_passage(&self, text: &str, limit: usize) -> Option<Passage> {
        let text = if self.is_empty() { opening(text, limit) } else { text };
        let sentences = self.sentences(text, limit);

        let mut best: Option<Passage> = None;
        for start in 0..sentences.len() {
            // A passage starts at the top, at a match, or one sentence before a match.
            let rest = &sentences[start..];
            if start > 0 && rest.iter().take(2).all(|sentence| sentence.terms.is_empty()) {
                continue;
            }

            let mut passage = self.leading_passage(rest, limit);
            if start == 0 {
                passage.weight *= OPENING_ADVANTAGE;
            }
            if best.as_ref().is_none_or(|best| passage.weight > best.weight) {
                best = Some(passage);
            }
        }
        best
    }

    /// Whether `text` holds a term of the focus that `other` lacks.
    pub fn adds_to(&self, text: &str, other: &str) -> bool {
        let mut analyzer = Analyzer::default();
        let terms = self.terms_in(&mut analyzer, text);
        if terms.is_empty() {
            return false;
        }
        let others = self.terms_in(&mut analyzer, other);
        terms.iter().any(|term| !others.contains(term))
    }

    /// Cuts all of `text` into sentences, short enough for two to fit in `limit`.
    fn sentences(&self, text: &str, limit: usize) -> Vec<Sentence> {
        // Every sentence must have room for one character, or the loop would never end.
        let longest = MAX_SENTENCE_BYTES.min(limit / 2).max(char::MAX.len_utf8());

        let mut analyzer = Analyzer::default();
        let mut sentences = Vec::new();
        let mut start = 0;
        while start < text.len() {
            let sentence = first_sentence(&text[start..], longest);
            sentences.push(Sentence {
                range: start..start + sentence.len(),
                units: utf16_len(sentence),
                terms: self.terms_in(&mut analyzer, sentence),
            });
            start += sentence.len();
        }
        sentences
    }

    /// As many of the first `sentences` as fit in `limit`.
    fn leading_passage(&self, sentences: &[Sentence], limit: usize) -> Passage {
        let start = sentences[0].range.start;
        let mut end = start;
        let mut units = 0;
        let mut is_held = vec![false; self.terms.len()];
        for sentence in sentences {
            units += sentence.units;
            if units > limit {
                break;
            }
            end = sentence.range.end;
            for &term in &sentence.terms {
                is_held[term] = true;
            }
        }

        let held = self.terms.iter().zip(is_held).filter(|&(_, is_held)| is_held);
        Passage { range: start..end, weight: held.map(|(term, _)| term.weight).sum() }
    }

    /// The indexes of the terms that `text` holds.
    fn terms_in(&self, analyzer: &mut Analyzer, text: &str) -> Vec<usize> {
        let present = analyzer.distinct_terms(&self.likely_words(text));

        let mut held = Vec::new();
        for (index, term) in self.terms.iter().enumerate() {
            if term.forms.iter().any(|form| present.binary_search(&analyzer.intern(form)).is_ok()) {
                held.push(index);
            }
        }
        held
    }

    /// `text` without the words that can't give one of the terms. Stemming is slow and keeps the
    /// start of a word, so a simple word that starts like no term need not go through it.
    fn likely_words(&self, text: &str) -> String {
        let forms = self.terms.iter().flat_map(|term| &term.forms);
        let starts: Vec<[u8; 3]> = forms.map(|form| start_of(form)).collect();

        let words: Vec<&str> = text
            .split_whitespace()
            .map(|word| word.trim_matches(|letter: char| letter.is_ascii_punctuation()))
            .filter(|word| !is_simple(word) || starts.contains(&start_of(word)))
            .collect();
        words.join(" ")
    }
}

/// Enough of `text` to hold, whole, every sentence that starts in its first `limit` UTF-16 units.
fn opening(text: &str, limit: usize) -> &str {
    let bytes = limit.saturating_mul(char::MAX.len_utf8()).saturating_add(MAX_SENTENCE_BYTES);
    &text[..text.ceil_char_boundary(bytes)]
}

/// The first sentence of `text`. One of more than `longest` bytes is cut, at a space if it has any.
fn first_sentence(text: &str, longest: usize) -> &str {
    let head = &text[..text.floor_char_boundary(longest)];
    let ends = SENTENCE_ENDS.iter().filter_map(|mark| Some(head.find(mark)? + mark.len()));
    if let Some(end) = ends.min() {
        return &head[..end];
    }
    if head.len() < text.len()
        && let Some(space) = head.rfind(' ')
    {
        return &head[..=space];
    }
    head
}

/// The first three bytes in lower case, padded with zeros.
fn start_of(word: &str) -> [u8; 3] {
    std::array::from_fn(|at| word.as_bytes().get(at).map_or(0, u8::to_ascii_lowercase))
}

/// Whether `word` gives just one term, which starts as it does. `Backups` is simple, and
/// `dbBackup` and `sauvegardé` are not.
fn is_simple(word: &str) -> bool {
    word.len() > 3 && word.is_ascii() && word.bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
}

#[cfg(test)]
mod tests;
