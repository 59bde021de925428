//! Whether a prompt meets a trigger in words: an open item's condition, or a note's keyword.

use std::cell::RefCell;

use memkit_core::text::fold;
use rapidhash::fast::RapidHashSet;

use crate::analysis::analyzer::{Analyzer, Token};
use crate::analysis::common_words::Discount;
use crate::analysis::term::TermId;
use crate::analysis::{stop_words, unspaced};

/// This many of a condition's particular terms are enough, however many it has.
const ENOUGH_TERMS: usize = 4;

/// A prompt, read once for all the triggers that are tried on it.
pub struct Prompt {
    pub wording: Wording,
    /// Conditions go through the same analyzer, so that their terms get the same ids.
    analyzer: RefCell<Analyzer>,
    terms: RapidHashSet<TermId>,
}

impl Prompt {
    pub fn new(text: &str) -> Self {
        let mut analyzer = Analyzer::default();
        let terms = analyzer.analyze(text).tokens.iter().map(|token| token.term).collect();
        Self { wording: Wording::new(text), analyzer: RefCell::new(analyzer), terms }
    }

    /// Whether the prompt holds most of what is particular to `condition`. In "when we upgrade
    /// Postgres", `Postgres` is particular and `upgrade` is general.
    ///
    /// `is_common` says whether a term is all over the pack, which makes it weak evidence, as
    /// an everyday word is.
    pub fn meets(&self, condition: &str, is_common: impl Fn(&str) -> bool) -> bool {
        let is_common = |term: &str| Discount::of(term).is_everyday() || is_common(term);
        let mut analyzer = self.analyzer.borrow_mut();
        let (general, particular): (Vec<TermId>, Vec<TermId>) =
            condition_terms(&mut analyzer, condition)
                .partition(|&term| stop_words::is_general(analyzer.name(term)));

        let has_all_general = general.iter().all(|term| self.terms.contains(term));
        if particular.is_empty() {
            // "When we upgrade" has nothing else to go by.
            return !general.is_empty() && has_all_general;
        }

        let needed = particular.len();
        let mut found = particular;
        found.retain(|term| self.terms.contains(term));
        match found[..] {
            [] => false,
            [only] => needed == 1 && (!is_common(analyzer.name(only)) || has_all_general),
            _ if found.len() == needed => true,
            _ => {
                let is_enough = found.len() * 2 >= needed || found.len() >= ENOUGH_TERMS;
                is_enough && found.iter().any(|&term| !is_common(analyzer.name(term)))
            }
        }
    }
}

/// A text in which keywords are looked for.
pub struct Wording {
    /// The text, [`normalized`].
    text: String,
}

impl Wording {
    pub fn new(text: &str) -> Self {
        Self { text: normalized(text) }
    }

    /// Whether `keyword` stands in the text as whole words, in any letter case. `Refunds` says
    /// `refund`, but `refunded` does not.
    pub fn says(&self, keyword: &str) -> bool {
        let keyword = normalized(keyword);
        if keyword.is_empty() {
            return false;
        }
        self.text.match_indices(&keyword).any(|(start, _)| self.stands_alone(&keyword, start))
    }

    /// Whether the `keyword` at byte `start` is no part of a longer word, but for a plural `s`.
    fn stands_alone(&self, keyword: &str, start: usize) -> bool {
        let before = &self.text[..start];
        let after = &self.text[start + keyword.len()..];
        let after = after.strip_prefix('s').unwrap_or(after);

        let joined_before = keyword.starts_with(needs_space) && before.ends_with(needs_space);
        let joined_after = keyword.ends_with(needs_space) && after.starts_with(needs_space);
        !joined_before && !joined_after
    }
}

/// The distinct terms of `condition`. A compound of letters, such as `load_catalog`, is left to its
/// parts, so that "load the catalog" meets it.
fn condition_terms(
    analyzer: &mut Analyzer,
    condition: &str,
) -> impl Iterator<Item = TermId> + use<> {
    let mut tokens = analyzer.analyze(condition).tokens;
    let is_compound_of_letters = |token: &Token| token.stride == 0 && token.spelling.is_some();
    tokens.retain(|token| !is_compound_of_letters(token));
    tokens.sort_by_key(|token| token.term);
    tokens.dedup_by_key(|token| token.term);
    tokens.into_iter().map(|token| token.term)
}

/// Whether `letter` belongs to a script that has spaces between its words.
fn needs_space(letter: char) -> bool {
    letter.is_alphanumeric() && !unspaced::contains(letter)
}

/// `text` folded, with one space between words.
fn normalized(text: &str) -> String {
    fold(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests;
