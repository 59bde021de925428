//! The [`Analyzer`] turns text into terms, the same way for notes and for prompts.

use rapidhash::fast::RapidHashMap;
use rust_stemmers::{Algorithm, Stemmer};

use crate::stop::{self, ENGLISH, Languages};
use crate::unspaced;
use crate::words::{self, Piece};

/// A word this long may be found despite one slip.
pub(crate) const LONG_WORD: usize = 7;
/// Starts the term that records how a long word was spelled.
pub(crate) const SPELLED: char = '~';
/// Starts the term that records a word in a language that we have no stemmer for.
pub(crate) const FOREIGN: char = '!';

pub type TermId = u32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    Title,
    Cues,
    IndexLine,
    Summary,
    Body,
}

/// The number of words in each [`Field`].
pub type Lengths = [u32; 5];

/// One place where a term stands: its position above three bits for the field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hit(pub u32);

impl Hit {
    pub fn new(field: Field, position: u32) -> Self {
        Self(position << 3 | field as u32)
    }

    pub fn field(self) -> usize {
        (self.0 & 7).min(Field::Body as u32) as usize
    }

    pub fn position(self) -> u32 {
        self.0 >> 3
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Token {
    pub term: TermId,
    pub position: u32,
    /// How many places further on the next word starts. 0 if it forms no pair with that.
    pub stride: u32,
    /// Its weight in a prompt when the pack knows it, and when not.
    pub weights: (f32, f32),
    /// The folded word before stemming, where it is made of letters.
    pub spelling: Option<TermId>,
    stop: Languages,
    /// How far it moves the position on.
    advance: u32,
}

/// Remembers every word it has seen, so that each is folded and stemmed once.
pub struct Analyzer {
    stemmer: Stemmer,
    names: Vec<Box<str>>,
    ids: RapidHashMap<Box<str>, TermId>,
    words: RapidHashMap<Box<str>, Token>,
    /// The recording term of a spelling, by whether its text was foreign.
    recorded: RapidHashMap<(TermId, bool), TermId>,
    stops: RapidHashMap<Box<str>, bool>,
}

impl Default for Analyzer {
    fn default() -> Self {
        let stemmer = Stemmer::create(Algorithm::English);
        Self {
            stemmer,
            names: Vec::new(),
            ids: <_>::default(),
            words: <_>::default(),
            recorded: <_>::default(),
            stops: <_>::default(),
        }
    }
}

impl Analyzer {
    /// Calls `emit` for each term of a document, and returns the lengths of its fields.
    pub fn document(
        &mut self,
        fields: &[(Field, &str)],
        mut emit: impl FnMut(TermId, Hit),
    ) -> Lengths {
        let mut fields: Vec<(Field, Vec<Token>)> =
            fields.iter().map(|&(field, text)| (field, self.split(text))).collect();
        let foreign =
            stop::foreign(fields.iter().flat_map(|(_, tokens)| tokens).map(|token| token.stop));
        let (mut lengths, mut ends) = (Lengths::default(), Lengths::default());
        for (field, tokens) in &mut fields {
            let index = *field as usize;
            // A gap, so that no pair spans two cues.
            ends[index] = place(tokens, foreign, ends[index]) + 2;
            lengths[index] += tokens
                .iter()
                .filter(|token| token.advance > 0)
                .map(|token| token.weights.1.max(0.5))
                .sum::<f32>()
                .ceil() as u32;
            for token in tokens {
                emit(token.term, Hit::new(*field, token.position));
                if let Some(term) =
                    token.spelling.and_then(|spelling| self.record(spelling, foreign != 0))
                {
                    emit(term, Hit::new(Field::Body, 0));
                }
            }
        }
        lengths
    }

    /// The terms of one text, and whether it is in a language other than English.
    pub(crate) fn tokens(&mut self, text: &str) -> (Vec<Token>, bool) {
        let mut tokens = self.split(text);
        let foreign = stop::foreign(tokens.iter().map(|token| token.stop));
        place(&mut tokens, foreign, 0);
        (tokens, foreign != 0)
    }

    pub fn intern(&mut self, name: &str) -> TermId {
        if let Some(&id) = self.ids.get(name) {
            return id;
        }
        self.names.push(name.into());
        let id = self.names.len() as TermId - 1;
        self.ids.insert(name.into(), id);
        id
    }

    pub fn name(&self, term: TermId) -> &str {
        &self.names[term as usize]
    }

    pub(crate) fn stem(&self, folded: &str) -> String {
        // Every suffix that the stemmer knows ends in one of these.
        let may_change =
            folded.ends_with(['c', 'd', 'e', 'g', 'i', 'l', 'm', 'n', 'r', 's', 't', 'y']);
        if may_change && folded.is_ascii() {
            self.stemmer.stem(folded).into_owned()
        } else {
            folded.to_owned()
        }
    }

    fn split(&mut self, text: &str) -> Vec<Token> {
        let mut tokens = Vec::with_capacity(text.len() / 5);
        let text = words::composed(text);
        words::split(&text, &mut |piece| match piece {
            Piece::Word(word) => tokens.push(self.word(word, false)),
            Piece::Compound(word) => tokens.push(self.word(word, true)),
            Piece::Unspaced(run) => {
                let mut grams = Vec::new();
                let mut is_stop = |word: &str| match self.stops.get(word) {
                    Some(&known) => known,
                    None => *self.stops.entry(word.into()).or_insert(unspaced::is_stop_word(word)),
                };
                unspaced::split(run, &mut is_stop, &mut |gram| grams.push(gram));
                for gram in grams {
                    let advance = if gram.last { gram.stride } else { 1 };
                    tokens.push(Token {
                        term: self.intern(&gram.text),
                        position: 0,
                        stride: gram.stride,
                        weights: gram.weights,
                        spelling: None,
                        stop: 0,
                        advance,
                    });
                }
            }
        });
        tokens
    }

    fn word(&mut self, word: &str, compound: bool) -> Token {
        if let Some(&token) = self.words.get(word) {
            return token;
        }
        let folded = if compound { words::joined(word) } else { words::fold(word) };

        let weight = if folded.bytes().all(|byte| byte.is_ascii_digit()) { 0.5 } else { 1.0 };
        let token = Token {
            term: self.intern(&self.stem(&folded)),
            position: 0,
            stride: u32::from(!compound),
            weights: (weight, weight),
            spelling: folded.chars().all(char::is_alphabetic).then(|| self.intern(&folded)),
            // A single letter is dropped, and says nothing of the language.
            stop: if folded.chars().count() < 2 {
                Languages::MAX
            } else {
                stop::languages(&folded)
            },
            advance: u32::from(!compound),
        };
        self.words.insert(word.into(), token);
        token
    }

    /// The term under which `spelling` can be found by a near miss, if it needs one.
    fn record(&mut self, spelling: TermId, foreign: bool) -> Option<TermId> {
        let word = self.name(spelling);
        let foreign = foreign || !word.is_ascii();
        if word.len() < if foreign { 3 } else { LONG_WORD } {
            return None;
        }
        if let Some(&term) = self.recorded.get(&(spelling, foreign)) {
            return Some(term);
        }
        let term = self.intern(&format!("{}{word}", if foreign { FOREIGN } else { SPELLED }));
        self.recorded.insert((spelling, foreign), term);
        Some(term)
    }
}

/// Drops the stop words, numbers the rest from `position`, and returns the position after them.
fn place(tokens: &mut Vec<Token>, foreign: Languages, mut position: u32) -> u32 {
    tokens.retain(|token| token.stop & (ENGLISH | foreign) == 0);
    for token in tokens {
        token.position = position;
        position += token.advance;
    }
    position
}
