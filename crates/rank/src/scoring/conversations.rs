//! Ranks past conversations by their best two-turn passage and by the whole of each.

use std::ops::Range;

use crate::corpus::Posting;
use crate::scoring::bm25::{Bm25, Bm25Params};
use crate::scoring::matching::Matches;

/// The passage's share of a conversation's score. The rest is the whole conversation's.
const PASSAGE_SHARE: f32 = 0.65;
const PASSAGE_PARAMS: Bm25Params = Bm25Params { k1: 0.9, b: 0.4 };
const WHOLE_PARAMS: Bm25Params = Bm25Params { k1: 1.2, b: 0.75 };
/// Messages of one speaker make one turn until it has this many words.
const TURN_WORDS: u32 = 120;

/// One message of a conversation.
#[derive(Clone, Copy)]
pub struct Message {
    /// The message's number in the corpus.
    pub document: u32,
    pub conversation: u32,
    pub by_user: bool,
    pub words: u32,
}

/// How well a passage fits a query.
#[derive(Clone, Copy, Default)]
pub struct Fit {
    /// From 0 to 1, against the best passage and the best conversation for this query.
    pub score: f32,
    /// The share of the query's weight that the passage holds.
    pub coverage: f32,
}

/// Messages grouped into turns. The passage numbered `n` is turn `n` and the reply to it.
pub struct Turns {
    turns: Vec<Turn>,
    /// The turn of each document that is one of the messages.
    turn_of_document: Vec<Option<u32>>,
}

struct Turn {
    conversation: u32,
    by_user: bool,
    /// Indexes into the messages that the turns were made from.
    messages: Range<usize>,
    words: u32,
}

impl Turn {
    fn can_take(&self, message: &Message) -> bool {
        self.conversation == message.conversation
            && self.by_user == message.by_user
            && self.words < TURN_WORDS
    }
}

impl Turns {
    /// `messages` are given by conversation, each in the order spoken. Every document's number is
    /// below `slots`.
    pub fn new(messages: &[Message], slots: usize) -> Self {
        let mut turns: Vec<Turn> = Vec::new();
        let mut turn_of_document = vec![None; slots];
        for (index, message) in messages.iter().enumerate() {
            match turns.last_mut() {
                Some(turn) if turn.can_take(message) => {
                    turn.messages.end += 1;
                    turn.words += message.words;
                }
                _ => turns.push(Turn {
                    conversation: message.conversation,
                    by_user: message.by_user,
                    messages: index..index + 1,
                    words: message.words,
                }),
            }
            turn_of_document[message.document as usize] = Some(turns.len() as u32 - 1);
        }
        Self { turns, turn_of_document }
    }

    /// How many passages there are.
    pub fn passages(&self) -> usize {
        self.turns.len()
    }

    /// The messages of a passage, as indexes into those given to [`Turns::new`].
    pub fn messages(&self, passage: usize) -> Range<usize> {
        let first = &self.turns[passage];
        let last = self.reply_to(passage).unwrap_or(first);
        first.messages.start..last.messages.end
    }

    /// The fit of every passage.
    pub fn score(&self, matches: &Matches) -> Vec<Fit> {
        let mut passages = Bm25::new(self.passage_lengths(), PASSAGE_PARAMS);
        let mut conversations = Bm25::new(self.conversation_lengths(), WHOLE_PARAMS);
        let mut held_weights = vec![0.0; self.turns.len()];
        let mut query_weight = 0.0;
        for &term in matches.query.whole() {
            self.count(&matches.terms[term.index].postings, &mut passages, &mut conversations);

            query_weight += matches.weight(term);
            for &passage in passages.holders() {
                held_weights[passage] += matches.weight(term);
            }

            // BM25 works out rarity for itself, so it takes the weight that has none in it.
            let weight = matches.query.terms[term.index].weights.known * term.emphasis;
            passages.finish_term(weight);
            conversations.finish_term(weight);
        }

        let passage_scores = passages.normalized();
        let whole_scores = conversations.normalized();
        let mut fits = vec![Fit::default(); self.turns.len()];
        for (passage, turn) in self.turns.iter().enumerate() {
            if passage_scores[passage] > 0.0 {
                fits[passage] = Fit {
                    score: PASSAGE_SHARE * passage_scores[passage]
                        + (1.0 - PASSAGE_SHARE) * whole_scores[turn.conversation as usize],
                    coverage: held_weights[passage] / query_weight,
                };
            }
        }
        fits
    }

    /// Counts each occurrence of a term for its conversation, and for the passages that hold it:
    /// the one that its turn opens, and the one in which its turn is the reply.
    fn count(&self, postings: &[Posting], passages: &mut Bm25, conversations: &mut Bm25) {
        for posting in postings {
            let Some(turn) = self.turn_of_document[posting.document as usize] else { continue };
            let turn = turn as usize;

            conversations.count(self.turns[turn].conversation as usize);
            passages.count(turn);
            if turn > 0 && self.reply_to(turn - 1).is_some() {
                passages.count(turn - 1);
            }
        }
    }

    /// The next turn, if it is in the same conversation.
    fn reply_to(&self, turn: usize) -> Option<&Turn> {
        self.turns.get(turn + 1).filter(|next| next.conversation == self.turns[turn].conversation)
    }

    fn passage_lengths(&self) -> Vec<u32> {
        let reply_words = |turn| self.reply_to(turn).map_or(0, |reply| reply.words);
        (0..self.turns.len()).map(|turn| self.turns[turn].words + reply_words(turn)).collect()
    }

    fn conversation_lengths(&self) -> Vec<u32> {
        let count = self.turns.iter().map(|turn| turn.conversation as usize + 1).max().unwrap_or(0);
        let mut lengths = vec![0; count];
        for turn in &self.turns {
            lengths[turn.conversation as usize] += turn.words;
        }
        lengths
    }
}

#[cfg(test)]
mod tests;
