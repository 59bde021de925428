//! Picks the part of a long text that bears on a prompt.

use std::ops::Range;

use crate::analyzer::Analyzer;
use crate::matching::Matches;

/// A sentence longer than this is split between words.
const PIECE_BYTES: usize = 240;

/// The terms that were matched, each with its accepted forms and its weight.
#[derive(Clone, Debug, Default)]
pub struct Focus(Vec<(Vec<String>, f32)>);

impl Focus {
    pub fn new(matches: &Matches) -> Self {
        Self(
            matches
                .terms
                .iter()
                .filter(|term| term.documents > 0)
                .map(|term| (term.forms.clone(), term.weight))
                .collect(),
        )
    }

    /// A focus on the terms of `words`, all of one weight.
    pub fn on(words: &str) -> Self {
        Self(
            crate::Query::new(words).terms.into_iter().map(|term| (vec![term.text], 1.0)).collect(),
        )
    }

    /// Whether `text` holds a matched term that `other` lacks.
    pub fn adds_to(&self, text: &str, other: &str) -> bool {
        let mut analyzer = Analyzer::default();
        let own = self.terms_in(&mut analyzer, text);
        !own.is_empty() && {
            let others = self.terms_in(&mut analyzer, other);
            own.iter().any(|term| !others.contains(term))
        }
    }

    fn terms_in(&self, analyzer: &mut Analyzer, text: &str) -> Vec<usize> {
        // Stemming is slow and keeps a word's start, so only words that start like a term get it.
        let start =
            |bytes: &[u8]| [0, 1, 2].map(|at| bytes.get(at).map_or(0, u8::to_ascii_lowercase));
        let starts: Vec<[u8; 3]> =
            self.0.iter().flat_map(|term| &term.0).map(|form| start(form.as_bytes())).collect();
        let is_simple = |word: &str| {
            word.bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
                && word.len() > 3
                && word.is_ascii()
        };
        let words = text
            .split_whitespace()
            .map(|word| word.trim_matches(|sign: char| sign.is_ascii_punctuation()));
        let likely: Vec<&str> = words
            .filter(|word| !is_simple(word) || starts.contains(&start(word.as_bytes())))
            .collect();
        let mut terms: Vec<u32> =
            analyzer.tokens(&likely.join(" ")).0.iter().map(|token| token.term).collect();
        terms.sort_unstable();
        (0..self.0.len())
            .filter(|&index| {
                self.0[index]
                    .0
                    .iter()
                    .any(|form| terms.binary_search(&analyzer.intern(form)).is_ok())
            })
            .collect()
    }

    /// The stretch of `text`, at most `limit` UTF-16 units long, that holds the most of the matched
    /// terms. Of equals it takes the first, since a note opens with its point.
    pub fn best(&self, text: &str, limit: usize) -> Range<usize> {
        let mut analyzer = Analyzer::default();
        let pieces: Vec<(Range<usize>, usize, Vec<usize>)> =
            pieces(text, PIECE_BYTES.min(limit / 2).max(4))
                .map(|range| {
                    (
                        range.clone(),
                        text[range.clone()].encode_utf16().count(),
                        self.terms_in(&mut analyzer, &text[range]),
                    )
                })
                .collect();
        let mut best = (-1.0, 0..0);
        for start in 0..pieces.len() {
            // Start at the top, at a match, or one piece before it.
            if start > 0 && pieces[start..].iter().take(2).all(|piece| piece.2.is_empty()) {
                continue;
            }
            let (mut used, mut end, mut found) =
                (0, pieces[start].0.start, vec![false; self.0.len()]);
            for (range, units, terms) in &pieces[start..] {
                used += units;
                if used > limit {
                    break;
                }
                end = range.end;
                terms.iter().for_each(|&term| found[term] = true);
            }
            let weight: f32 =
                self.0.iter().zip(found).filter(|(_, found)| *found).map(|(term, _)| term.1).sum();
            // A later stretch must be clearly better than the opening.
            let weight = if start == 0 { weight * 1.15 } else { weight };
            if weight > best.0 {
                best = (weight, pieces[start].0.start..end);
            }
        }
        best.1
    }
}

/// Lines and sentences, none longer than `longest` bytes, that together make up `text`.
fn pieces(text: &str, longest: usize) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = &text[start..text.floor_char_boundary(start + longest)];
        let ends =
            ["\n", ". ", "。"].into_iter().filter_map(|mark| Some(rest.find(mark)? + mark.len()));
        let whole = (start + rest.len() == text.len()).then_some(rest.len());
        let length =
            ends.min().or(whole).or(rest.rfind(' ').map(|space| space + 1)).unwrap_or(rest.len());
        start += length;
        (length > 0).then_some(start - length..start)
    })
}
