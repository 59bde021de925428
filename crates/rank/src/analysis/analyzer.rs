//! The [`Analyzer`] turns text into terms, the same way for notes and for prompts.

use memkit_core::text::fold;
use rapidhash::fast::RapidHashMap;
use rust_stemmers::{Algorithm, Stemmer};

use crate::analysis::stop_words::{self, Languages};
use crate::analysis::term::{AFFIX_LETTERS, LONG_WORD, Sigil, TermId, TermWeights};
use crate::analysis::unspaced::{self, Gram};
use crate::analysis::words::{self, Lexeme};
use crate::corpus::{Field, Hit, Lengths};

/// What a number weighs in a prompt, where a word weighs 1.
const NUMBER_WEIGHT: f32 = 0.5;
/// The least that a token adds to the length of its field.
const MIN_LENGTH: f32 = 0.5;
/// The positions left empty between two texts of one field, so that no pair spans two cues.
const GAP: u32 = 2;
/// Every suffix that the stemmer knows ends in one of these.
const SUFFIX_ENDS: [char; 12] = ['c', 'd', 'e', 'g', 'i', 'l', 'm', 'n', 'r', 's', 't', 'y'];

/// One occurrence of a term in a text.
#[derive(Clone, Copy)]
pub(crate) struct Token {
    pub term: TermId,
    pub position: u32,
    /// The distance to the next word, in positions. 0 if the token forms no pair with that word.
    pub stride: u32,
    pub weights: TermWeights,
    /// The folded word before stemming, where it is made of letters.
    pub spelling: Option<TermId>,
    /// Numbers the path, URL or identifier that the token is part of. Set only by `analyze`.
    pub unit: u32,
    /// The languages in which the word is a stop word.
    stop_in: Languages,
    /// The positions that the token takes up. 0 for a compound, which starts with its first part.
    advance: u32,
}

/// One text, without its stop words.
pub(crate) struct Analyzed {
    pub tokens: Vec<Token>,
    /// Whether the text is in a language other than English.
    pub is_foreign: bool,
}

/// Turns text into terms. It caches every word, so that each is folded and stemmed once.
pub struct Analyzer {
    stemmer: Stemmer,
    /// The text of each term, by its id.
    names: Vec<Box<str>>,
    ids: RapidHashMap<Box<str>, TermId>,
    /// The token of each word, by the word as it was written.
    words: RapidHashMap<Box<str>, Token>,
    /// The term that records a spelling, by its sigil and the folded word.
    spelling_terms: RapidHashMap<(Sigil, TermId), TermId>,
}

#[derive(Clone, Copy)]
enum WordKind {
    Simple,
    Compound,
}

impl Default for Analyzer {
    fn default() -> Self {
        Self {
            stemmer: Stemmer::create(Algorithm::English),
            names: Vec::new(),
            ids: RapidHashMap::default(),
            words: RapidHashMap::default(),
            spelling_terms: RapidHashMap::default(),
        }
    }
}

impl Analyzer {
    /// Calls `emit` for each term of a document, and returns the lengths of its fields. A field may
    /// be given more than once.
    pub fn document(
        &mut self,
        fields: &[(Field, &str)],
        mut emit: impl FnMut(TermId, Hit),
    ) -> Lengths {
        let texts: Vec<(Field, Vec<Token>)> =
            fields.iter().map(|&(field, text)| (field, self.split(text))).collect();
        // A title is too short to tell its language by, so the whole document decides.
        let all_tokens = texts.iter().flat_map(|(_, tokens)| tokens);
        let foreign = stop_words::foreign(all_tokens.map(|token| token.stop_in));

        let mut lengths = Lengths::default();
        let mut next_positions = [0; Field::ALL.len()];
        for (field, mut tokens) in texts {
            let index = field as usize;
            drop_stop_words(&mut tokens, foreign);
            next_positions[index] = assign_positions(&mut tokens, next_positions[index]) + GAP;
            lengths[index] += length_in_words(&tokens);

            if let (Field::Cues, [only]) = (field, &tokens[..]) {
                let term = Sigil::WholeCue.term(self.name(only.term).chars());
                emit(self.intern(&term), Hit::new(Field::Cues, 0));
            }
            for token in &tokens {
                emit(token.term, Hit::new(field, token.position));
                if let Some(term) = self.spelling_term(token, foreign) {
                    // Only the document matters for a spelling, not the place in it.
                    emit(term, Hit::new(Field::Body, 0));
                }
            }
        }
        lengths
    }

    /// The tokens of a text that stands alone, such as a prompt.
    pub(crate) fn analyze(&mut self, text: &str) -> Analyzed {
        let mut tokens = Vec::new();
        let mut unit = 0;
        for chunk in text.split_whitespace() {
            for token in self.split(chunk) {
                // A token of a script without spaces separates its neighbours, as a space would.
                let is_unspaced = self.name(token.term).starts_with(unspaced::contains);
                unit += u32::from(is_unspaced);
                tokens.push(Token { unit, ..token });
                unit += u32::from(is_unspaced);
            }
            unit += 1;
        }
        let foreign = stop_words::foreign(tokens.iter().map(|token| token.stop_in));
        drop_stop_words(&mut tokens, foreign);
        assign_positions(&mut tokens, 0);
        Analyzed { tokens, is_foreign: !foreign.is_empty() }
    }

    /// The terms of `text`, sorted, each once.
    pub(crate) fn distinct_terms(&mut self, text: &str) -> Vec<TermId> {
        let tokens = self.analyze(text).tokens;
        let mut terms: Vec<TermId> = tokens.iter().map(|token| token.term).collect();
        terms.sort_unstable();
        terms.dedup();
        terms
    }

    /// The id of the term `name`, which is given one if it is new.
    pub fn intern(&mut self, name: &str) -> TermId {
        if let Some(&id) = self.ids.get(name) {
            return id;
        }
        let id = self.names.len() as TermId;
        self.names.push(name.into());
        self.ids.insert(name.into(), id);
        id
    }

    pub fn name(&self, term: TermId) -> &str {
        &self.names[term as usize]
    }

    /// The English stem of a folded word: `migrations` gives `migrat`.
    pub(crate) fn stem(&self, folded: &str) -> String {
        if folded.ends_with(SUFFIX_ENDS) && folded.is_ascii() {
            return self.stemmer.stem(folded).into_owned();
        }
        folded.to_owned()
    }

    /// Every token of `text`, stop words included, with no positions yet.
    fn split(&mut self, text: &str) -> Vec<Token> {
        let mut tokens = Vec::with_capacity(text.len() / 5);
        words::split(&words::composed(text), &mut |lexeme| match lexeme {
            Lexeme::Word(word) => tokens.push(self.word_token(word, WordKind::Simple)),
            Lexeme::Compound(word) => tokens.push(self.word_token(word, WordKind::Compound)),
            Lexeme::Unspaced(run) => {
                for gram in unspaced::split(run) {
                    tokens.push(self.gram_token(&gram));
                }
            }
        });
        tokens
    }

    fn word_token(&mut self, word: &str, kind: WordKind) -> Token {
        if let Some(&token) = self.words.get(word) {
            return token;
        }

        let (folded, width) = match kind {
            WordKind::Simple => (fold(word), 1),
            WordKind::Compound => (words::joined(word), 0),
        };
        let is_number = folded.bytes().all(|byte| byte.is_ascii_digit());
        let is_letters = folded.chars().all(char::is_alphabetic);

        let token = Token {
            term: self.intern(&self.stem(&folded)),
            position: 0,
            stride: width,
            weights: TermWeights::both(if is_number { NUMBER_WEIGHT } else { 1.0 }),
            spelling: if is_letters { Some(self.intern(&folded)) } else { None },
            unit: 0,
            stop_in: stop_languages(&folded),
            advance: width,
        };
        self.words.insert(word.into(), token);
        token
    }

    fn gram_token(&mut self, gram: &Gram) -> Token {
        Token {
            term: self.intern(&gram.text),
            position: 0,
            stride: gram.stride,
            weights: gram.weights,
            spelling: None,
            unit: 0,
            stop_in: Languages::NONE,
            advance: gram.advance,
        }
    }

    /// The term under which a near miss can find `token`, if it is a word that needs one. `foreign`
    /// holds the languages of its document.
    fn spelling_term(&mut self, token: &Token, foreign: Languages) -> Option<TermId> {
        let spelling = token.spelling?;
        let word = self.name(spelling);
        let is_english = foreign.is_empty() && word.is_ascii();
        let shortest = if is_english { LONG_WORD } else { AFFIX_LETTERS };
        if word.len() < shortest {
            return None;
        }

        let sigil = if is_english { Sigil::Spelled } else { Sigil::Foreign };
        let key = (sigil, spelling);
        if let Some(&term) = self.spelling_terms.get(&key) {
            return Some(term);
        }
        let term = self.intern(&sigil.term(word.chars()));
        self.spelling_terms.insert(key, term);
        Some(term)
    }
}

/// A single letter is a stop word in all languages, and so says nothing about which one this is.
fn stop_languages(folded: &str) -> Languages {
    if folded.chars().count() < 2 { Languages::ALL } else { stop_words::languages(folded) }
}

/// Drops the stop words of `foreign`, and always the English ones: people mix English into
/// anything.
fn drop_stop_words(tokens: &mut Vec<Token>, foreign: Languages) {
    let languages = foreign.union(Languages::ENGLISH);
    tokens.retain(|token| !token.stop_in.intersects(languages));
}

/// Numbers the tokens from `position` on, and returns the position after them.
fn assign_positions(tokens: &mut [Token], mut position: u32) -> u32 {
    for token in tokens {
        token.position = position;
        position += token.advance;
    }
    position
}

/// The length of a field. A compound counts by its parts, and a number or a gram as part of a word.
fn length_in_words(tokens: &[Token]) -> u32 {
    let counted = tokens.iter().filter(|token| token.advance > 0);
    let words: f32 = counted.map(|token| token.weights.unknown.max(MIN_LENGTH)).sum();
    words.ceil() as u32
}

#[cfg(test)]
mod tests;
