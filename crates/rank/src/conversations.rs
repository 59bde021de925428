//! Ranks past conversations by their best two-turn passage and by the whole of each.

use std::ops::Range;

use crate::matching::{Matches, idf};

/// The passage's share of a conversation's score. The rest is the whole conversation's.
const PASSAGE_SHARE: f32 = 0.65;
/// BM25's saturation and length slope, for passages and for whole conversations.
const PASSAGE: (f32, f32) = (0.9, 0.4);
const WHOLE: (f32, f32) = (1.2, 0.75);
/// Messages of one speaker make one turn until it has this many words.
const TURN_WORDS: u32 = 120;

/// A message that counts. They are given by conversation, each in the order spoken.
#[derive(Clone, Copy)]
pub struct Message {
    pub document: u32,
    pub conversation: u32,
    pub by_user: bool,
    pub words: u32,
}

/// Messages grouped into turns. The passage numbered `n` is turn `n` and the reply to it.
pub struct Turns {
    turns: Vec<Turn>,
    /// The turn of each document, or `u32::MAX`.
    of_document: Vec<u32>,
    conversations: usize,
}

struct Turn {
    conversation: u32,
    messages: Range<usize>,
    words: u32,
}

/// How well a passage fits a query.
#[derive(Clone, Copy, Default)]
pub struct Fit {
    /// From 0 to 1, against the best passage and the best conversation for this query.
    pub score: f32,
    /// The share of the query's weight that the passage holds.
    pub coverage: f32,
}

impl Turns {
    pub fn new(messages: &[Message], slots: usize) -> Self {
        let (mut turns, mut of_document) = (Vec::<Turn>::new(), vec![u32::MAX; slots]);
        for (index, message) in messages.iter().enumerate() {
            match turns.last_mut() {
                Some(turn)
                    if turn.conversation == message.conversation
                        && messages[index - 1].by_user == message.by_user
                        && turn.words < TURN_WORDS =>
                {
                    turn.messages.end += 1;
                    turn.words += message.words;
                }
                _ => turns.push(Turn {
                    conversation: message.conversation,
                    messages: index..index + 1,
                    words: message.words,
                }),
            }
            of_document[message.document as usize] = turns.len() as u32 - 1;
        }
        Self {
            conversations: messages
                .iter()
                .map(|message| message.conversation as usize + 1)
                .max()
                .unwrap_or(0),
            turns,
            of_document,
        }
    }

    pub fn passages(&self) -> usize {
        self.turns.len()
    }

    /// The messages of a passage.
    pub fn messages(&self, passage: usize) -> Range<usize> {
        self.turns[passage].messages.start
            ..self.reply(passage).unwrap_or(&self.turns[passage]).messages.end
    }

    fn reply(&self, turn: usize) -> Option<&Turn> {
        self.turns.get(turn + 1).filter(|next| next.conversation == self.turns[turn].conversation)
    }

    /// The fit of every passage.
    pub fn score(&self, matches: &Matches) -> Vec<Fit> {
        let passage_words: Vec<u32> = (0..self.turns.len())
            .map(|turn| self.turns[turn].words + self.reply(turn).map_or(0, |reply| reply.words))
            .collect();
        let mut whole_words = vec![0; self.conversations];
        self.turns.iter().for_each(|turn| whole_words[turn.conversation as usize] += turn.words);
        let (mut passages, mut wholes) =
            (Bm25::new(passage_words, PASSAGE), Bm25::new(whole_words, WHOLE));
        let (mut coverage, mut total) = (vec![0.0; self.turns.len()], 0.0);
        for &(index, emphasis) in matches.query.views.last().map_or(&[][..], |view| &view.terms) {
            let (term, weight) =
                (&matches.terms[index], matches.query.terms[index].weights.0 * emphasis);
            for turn in term
                .hits
                .iter()
                .map(|hit| self.of_document[hit.0 as usize] as usize)
                .filter(|&turn| turn < self.turns.len())
            {
                wholes.count(self.turns[turn].conversation as usize);
                passages.count(turn);
                if turn > 0 && self.reply(turn - 1).is_some() {
                    passages.count(turn - 1);
                }
            }
            total += term.weight * emphasis;
            passages
                .touched
                .iter()
                .for_each(|&passage| coverage[passage] += term.weight * emphasis);
            passages.add_term(weight);
            wholes.add_term(weight);
        }
        let (passages, wholes) = (passages.normalized(), wholes.normalized());
        let fit = |(passage, turn): (usize, &Turn)| match passages[passage] > 0.0 {
            true => Fit {
                score: PASSAGE_SHARE * passages[passage]
                    + (1.0 - PASSAGE_SHARE) * wholes[turn.conversation as usize],
                coverage: coverage[passage] / total,
            },
            false => Fit::default(),
        };
        self.turns.iter().enumerate().map(fit).collect()
    }
}

/// BM25 scores, added up one term at a time.
struct Bm25 {
    words: Vec<u32>,
    average: f32,
    shape: (f32, f32),
    counts: Vec<u32>,
    touched: Vec<usize>,
    scores: Vec<f32>,
}

impl Bm25 {
    fn new(words: Vec<u32>, shape: (f32, f32)) -> Self {
        let average = (words.iter().map(|&words| u64::from(words)).sum::<u64>() as f32
            / words.len().max(1) as f32)
            .max(1.0);
        Self {
            average,
            shape,
            counts: vec![0; words.len()],
            touched: Vec::new(),
            scores: vec![0.0; words.len()],
            words,
        }
    }

    fn count(&mut self, unit: usize) {
        if self.counts[unit] == 0 {
            self.touched.push(unit);
        }
        self.counts[unit] += 1;
    }

    /// Scores what was counted since the last call.
    fn add_term(&mut self, weight: f32) {
        let ((saturation, slope), weight) =
            (self.shape, weight * idf(self.words.len() as f32, self.touched.len()));
        for unit in self.touched.drain(..) {
            let count = std::mem::take(&mut self.counts[unit]) as f32;
            self.scores[unit] += weight * count
                / (count
                    + saturation * (1.0 - slope + slope * self.words[unit] as f32 / self.average));
        }
    }

    fn normalized(self) -> Vec<f32> {
        let best = self.scores.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        self.scores.into_iter().map(|score| score / best).collect()
    }
}
