//! Turns, passages and their fit.

use std::ops::Range;

use super::{Fit, Message, Turns};
use crate::corpus::Field;
use crate::query::Query;
use crate::scoring::matching::Matches;
use crate::test_corpus::{TestCorpus, filler};

struct History {
    corpus: TestCorpus,
    turns: Turns,
}

/// Each line of a conversation is a message, and the user's start with `>`.
fn history(conversations: &[&str]) -> History {
    let mut corpus = TestCorpus::default();
    let mut messages = Vec::new();
    for (conversation, text) in (0..).zip(conversations) {
        for line in text.lines() {
            corpus.add(&[(Field::Body, line)]);
            messages.push(Message {
                document: messages.len() as u32,
                conversation,
                by_user: line.starts_with('>'),
                words: line.split_whitespace().count() as u32,
            });
        }
    }
    History { turns: Turns::new(&messages, messages.len()), corpus }
}

/// `expected` has the messages of each passage.
#[track_caller]
fn check(conversations: &[&str], expected: &[Range<usize>]) {
    let turns = history(conversations).turns;
    let passages: Vec<_> = (0..turns.passages()).map(|passage| turns.messages(passage)).collect();
    assert_eq!(passages, expected);
}

fn fits(conversations: &[&str], prompt: &str) -> Vec<Fit> {
    let History { corpus, turns } = history(conversations);
    turns.score(&Matches::find(&Query::new(prompt), &corpus))
}

#[test]
fn a_passage_is_a_turn_and_its_reply() {
    check(&[], &[]);
    check(&["> one\ntwo\n> three"], &[0..2, 1..3, 2..3]);
    check(&["> one\ntwo\nthree"], &[0..3, 1..3]);
    check(&["> one", "> two"], &[0..1, 1..2]);
}

#[test]
fn a_long_turn_is_split() {
    let long = filler(1, 120).replace('\n', " ");
    check(&[&format!("> one\n{long}\nthree")], &[0..2, 1..3, 2..3]);
}

#[test]
fn the_best_passage_holds_both_question_and_answer() {
    let fits = fits(&["> which queue?\nKafka", "> lunch?\npizza"], "kafka queue");

    let coverages: Vec<f32> = fits.iter().map(|fit| fit.coverage).collect();
    assert_eq!(coverages, [1.0, 0.5, 0.0, 0.0]);
    assert_eq!(fits[0].score, 1.0);
    assert!(fits[1].score > 0.0 && fits[1].score < 1.0);
    assert_eq!(fits[2].score, 0.0);
}

#[test]
fn the_rest_of_the_conversation_breaks_a_tie() {
    let fits =
        fits(&["> kafka\nfine\n> lunch\npizza", "> kafka\nfine\n> lunch\nqueue"], "kafka queue");
    assert!(fits[4].score > fits[0].score);
}
