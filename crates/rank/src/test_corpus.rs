//! A [`Corpus`] in memory, for tests.

use std::collections::BTreeMap;

use crate::analysis::analyzer::Analyzer;
use crate::analysis::term::affixes;
use crate::corpus::{Corpus, Field, Lengths, Posting};

#[derive(Default)]
pub(crate) struct TestCorpus {
    analyzer: Analyzer,
    hits: BTreeMap<String, Vec<Posting>>,
    /// The lengths of each document, by its number.
    pub lengths: Vec<Lengths>,
}

impl TestCorpus {
    /// One document for each body, numbered from 0.
    pub(crate) fn of(bodies: &[&str]) -> Self {
        let mut corpus = Self::default();
        for body in bodies {
            corpus.add(&[(Field::Body, body)]);
        }
        corpus
    }

    pub(crate) fn add(&mut self, fields: &[(Field, &str)]) {
        let document = self.lengths.len() as u32;
        let mut found = Vec::new();
        self.lengths.push(self.analyzer.document(fields, |term, hit| found.push((term, hit))));

        for (term, hit) in found {
            let name = self.analyzer.name(term).to_owned();
            self.hits.entry(name).or_default().push(Posting { document, hit });
        }
    }
}

impl Corpus for TestCorpus {
    fn size(&self) -> usize {
        self.lengths.len()
    }

    fn postings(&self, term: &str) -> Vec<Posting> {
        self.hits.get(term).cloned().unwrap_or_default()
    }

    fn terms_with_affix(&self, affix: &str) -> Vec<String> {
        self.hits.keys().filter(|term| is_filed_under(term, affix)).cloned().collect()
    }
}

fn is_filed_under(term: &str, affix: &str) -> bool {
    affixes(term).is_some_and(|keys| keys.iter().any(|key| key == affix))
}

/// Sentences of made-up words, which no prompt in a test holds. Each `seed` gives other ones.
pub(crate) fn filler(seed: usize, words: usize) -> String {
    let mut text = String::new();
    for at in 0..words {
        let end = if at % 12 == 11 { ".\n" } else { " " };
        text += &format!("w{}x{end}", (seed * 31 + at * at * 7) % 997);
    }
    text
}

/// Lines such as a server writes.
pub(crate) fn log(lines: usize) -> String {
    let mut text = String::new();
    for n in 0..lines {
        text += &format!("2026-05-20 10:{n} WARN pool{n} handler_{n} closed socket {}\n", n * 7919);
    }
    text
}
