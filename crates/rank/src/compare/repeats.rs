//! Finds what the user has said in several sessions. Nothing here goes by how a correction is
//! worded: people say the same thing in too many ways for that.

use std::collections::BTreeSet;

use rapidhash::fast::RapidHashMap;

use crate::analysis::analyzer::Analyzer;
use crate::analysis::common_words::Discount;
use crate::analysis::term::TermId;

/// The share of their words' weight that two sentences must have in common to be alike.
const MIN_SHARE: f32 = 0.5;
/// The weight that alike sentences must have in common. "commit and push" has less.
const MIN_WEIGHT: f32 = 1.3;
/// A sentence is compared with this many of the latest that have each of its words.
const MAX_COMPARED: usize = 100;
/// Only this many sentences of a message are compared. The rest is mostly pasted.
const MAX_SENTENCES: usize = 12;

pub struct Utterance<'a> {
    pub session: usize,
    pub text: &'a str,
}

struct Sentence {
    message: usize,
    weight: f32,
}

/// For each message, the indexes of the messages in other sessions that have a similar sentence.
pub fn find(messages: &[Utterance]) -> Vec<BTreeSet<usize>> {
    let mut analyzer = Analyzer::default();
    let mut alike = vec![BTreeSet::new(); messages.len()];
    let mut sentences: Vec<Sentence> = Vec::new();
    let mut holding: RapidHashMap<TermId, Vec<usize>> = RapidHashMap::default();

    for (message, said) in messages.iter().enumerate() {
        for words in sentences_of(said.text).take(MAX_SENTENCES) {
            let terms = analyzer.distinct_terms(words);
            let weight_of = |term: &TermId| Discount::of(analyzer.name(*term)).body;
            let weight = terms.iter().map(weight_of).sum();
            let mut shared: RapidHashMap<usize, f32> = RapidHashMap::default();
            for term in &terms {
                let earlier = holding.entry(*term).or_default();
                for &other in earlier.iter().rev().take(MAX_COMPARED) {
                    *shared.entry(other).or_default() += weight_of(term);
                }
                earlier.push(sentences.len());
            }

            for (other, shared) in shared {
                let other = &sentences[other];
                let is_alike =
                    shared >= MIN_WEIGHT && 2.0 * shared >= MIN_SHARE * (weight + other.weight);
                if is_alike && messages[other.message].session != said.session {
                    alike[message].insert(other.message);
                    alike[other.message].insert(message);
                }
            }
            sentences.push(Sentence { message, weight });
        }
    }
    alike
}

fn sentences_of(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split(['\n', '。', '！', '？', '!', '?']).flat_map(|line| line.split(". "));
    parts.filter(|words| !words.trim().is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_counts_in_other_words_and_other_sessions() {
        let messages = [
            (0, "Fix the login page. And use pnpm, never npm!"),
            (0, "pnpm, not npm"),
            (1, "I told you: we install with pnpm instead of npm"),
            (1, "ok commit and push"),
            (2, "ok commit and push"),
            (2, "why is the login slow?"),
        ];
        let alike = find(&messages.map(|(session, text)| Utterance { session, text }));
        let alike: Vec<Vec<usize>> = alike.into_iter().map(Vec::from_iter).collect();
        assert_eq!(alike, [&[2][..], &[2], &[0, 1], &[], &[], &[]]);
    }
}
