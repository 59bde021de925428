//! Whether a prompt meets a trigger in words: an open item's condition, or a note's keyword.

use std::cell::RefCell;

use rapidhash::fast::RapidHashSet;

use crate::analyzer::{Analyzer, TermId};
use crate::{stop, unspaced, words};

/// A prompt, read once for all the triggers that are tried on it.
pub struct Prompt {
    folded: String,
    analyzer: RefCell<Analyzer>,
    terms: RapidHashSet<TermId>,
}

impl Prompt {
    pub fn new(text: &str) -> Self {
        let mut analyzer = Analyzer::default();
        let terms = analyzer.tokens(text).0.iter().map(|token| token.term).collect();
        Self { folded: squeeze(text), analyzer: analyzer.into(), terms }
    }

    /// Whether `keyword` stands in the prompt as whole words, in any letter case.
    pub fn says(&self, keyword: &str) -> bool {
        let keyword = squeeze(keyword);
        let is_word = |letter: char| letter.is_alphanumeric() && !unspaced::contains(letter);
        let found = |(at, _)| {
            let after: &str = &self.folded[at + keyword.len()..];
            let after = after.strip_prefix('s').unwrap_or(after);
            !(keyword.starts_with(is_word) && self.folded[..at].ends_with(is_word)
                || keyword.ends_with(is_word) && after.starts_with(is_word))
        };
        !keyword.is_empty() && self.folded.match_indices(&keyword).any(found)
    }

    /// Whether the prompt holds most of what is particular to `condition`. `is_common` says whether
    /// a term is all over the pack.
    pub fn meets(&self, condition: &str, is_common: impl Fn(&str) -> bool) -> bool {
        let mut analyzer = self.analyzer.borrow_mut();
        let mut tokens = analyzer.tokens(condition).0;
        tokens.retain(|token| token.stride > 0 || token.spelling.is_none());
        tokens.sort_by_key(|token| token.term);
        tokens.dedup_by_key(|token| token.term);
        let (general, particular): (Vec<_>, Vec<_>) =
            tokens.into_iter().partition(|token| stop::is_general(analyzer.name(token.term)));
        let heard = |term: TermId| self.terms.contains(&term);
        let found: Vec<_> = particular.iter().filter(|token| heard(token.term)).collect();
        let is_rare = || found.iter().any(|token| !is_common(analyzer.name(token.term)));
        match (found.len(), particular.len()) {
            // "When we upgrade" has nothing else to go by.
            (_, 0) => !general.is_empty() && general.iter().all(|token| heard(token.term)),
            (0, _) => false,
            (1, 1) => is_rare() || general.iter().all(|token| heard(token.term)),
            (1, _) => false,
            (some, all) => some == all || (some * 2 >= all || some >= 4) && is_rare(),
        }
    }
}

fn squeeze(text: &str) -> String {
    words::fold(text).split_whitespace().collect::<Vec<_>>().join(" ")
}
