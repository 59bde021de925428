//! Splits text into words, keeping identifiers, paths and versions both whole and in parts.
//!
//! `src/load_catalog.ts` is split at the slashes, then the dots, then the apostrophes, then the
//! underscores and dashes, and last where the letter case changes. Each step gives the whole
//! before its parts.

use std::borrow::Cow;

use memkit_core::text::fold;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::analysis::unspaced;

/// Longer runs are hashes or encoded data, which nobody asks for by name.
const MAX_WORD_BYTES: usize = 80;

/// A stretch of text that gives one term or more.
#[derive(Clone, Copy)]
pub(crate) enum Lexeme<'a> {
    Word(&'a str),
    /// Several parts as one, such as `snake_case` or `src/lib`. The parts follow as words.
    Compound(&'a str),
    /// A run in a script that is matched by its characters.
    Unspaced(&'a str),
}

/// Joins accents to their letters, and replaces compatibility forms: `ＡＰＩ` gives `API`.
pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || text.chars().all(is_normalized) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.nfkc().collect())
}

/// Whether `letter` is common in English text and known to need no normalizing, which is slow.
fn is_normalized(letter: char) -> bool {
    letter.is_ascii() || matches!(letter, '—' | '–' | '→' | '’' | '“' | '”')
}

/// Calls `emit` with each lexeme of `text`, which must have been through [`composed`].
pub(crate) fn split<'a>(text: &'a str, emit: &mut impl FnMut(Lexeme<'a>)) {
    let mut rest = text;
    while let Some(start) = rest.find(|letter| is_word(letter) || unspaced::contains(letter)) {
        rest = &rest[start..];

        let after_word = rest.trim_start_matches(is_word);
        if after_word.len() == rest.len() {
            let after_run = rest.trim_start_matches(unspaced::contains);
            emit(Lexeme::Unspaced(before(rest, after_run)));
            rest = after_run;
            continue;
        }

        if let Some(after_name) = after_language_name(before(rest, after_word), after_word) {
            emit(Lexeme::Word(before(rest, after_name)));
            rest = after_name;
            continue;
        }
        let after_compound = skip_joined_words(after_word);
        if after_compound.len() == after_word.len() {
            split_case(before(rest, after_word), emit);
        } else {
            split_slashes(before(rest, after_compound), emit);
        }
        rest = after_compound;
    }
}

/// One spelling for `snake_case`, `snakeCase` and `snake-case`. `v1.0.21` keeps its dots, so that
/// it differs from `10.2.1`.
pub(crate) fn joined(compound: &str) -> String {
    let version = compound.trim_start_matches('v');
    if version.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') {
        return version.to_owned();
    }
    fold(compound).replace(is_joiner, "")
}

fn is_word(letter: char) -> bool {
    if letter.is_ascii() {
        return letter.is_ascii_alphanumeric();
    }
    (letter.is_alphanumeric() || is_combining_mark(letter)) && !unspaced::contains(letter)
}

/// If `word` and `rest` start `C++`, `g++`, `C#` or `F#`, the text after that name. Without its
/// symbols such a name would be one letter, which is a stop word.
fn after_language_name<'a>(word: &str, rest: &'a str) -> Option<&'a str> {
    match word {
        "c" | "C" | "g" | "G" if rest.starts_with("++") => rest.strip_prefix("++"),
        "c" | "C" | "f" | "F" => rest.strip_prefix('#'),
        _ => None,
    }
}

/// Whether `letter` makes a compound of the words on either side of it.
fn is_joiner(letter: char) -> bool {
    matches!(letter, '_' | '-' | '.' | '/' | '\'' | '’')
}

/// `text` without its end, `tail`.
fn before<'a>(text: &'a str, tail: &str) -> &'a str {
    &text[..text.len() - tail.len()]
}

/// Skips each joiner that has a word after it: of `_b.ts. Next`, it leaves `. Next`.
fn skip_joined_words(mut rest: &str) -> &str {
    while let Some(next) = rest.strip_prefix(is_joiner)
        && next.starts_with(is_word)
    {
        rest = next.trim_start_matches(is_word);
    }
    rest
}

fn split_slashes<'a>(text: &'a str, emit: &mut impl FnMut(Lexeme<'a>)) {
    emit_if_compound(text, &['/'], emit);
    for part in text.split('/') {
        split_dots(part, emit);
    }
}

fn split_dots<'a>(text: &'a str, emit: &mut impl FnMut(Lexeme<'a>)) {
    emit_if_compound(text, &['.'], emit);
    for part in text.split('.') {
        split_apostrophes(part, emit);
    }
}

/// `don't` says nothing and is dropped, but `l'export` and `Sam's` hold a word that counts.
fn split_apostrophes<'a>(text: &'a str, emit: &mut impl FnMut(Lexeme<'a>)) {
    if text.ends_with("'t") || text.ends_with("’t") {
        return;
    }
    for part in text.split(['\'', '’']) {
        split_dashes(part, emit);
    }
}

fn split_dashes<'a>(text: &'a str, emit: &mut impl FnMut(Lexeme<'a>)) {
    const DASHES: [char; 2] = ['_', '-'];

    emit_if_compound(text, &DASHES, emit);
    for part in text.split(DASHES) {
        split_case(part, emit);
    }
}

fn emit_if_compound<'a>(text: &'a str, joiners: &[char], emit: &mut impl FnMut(Lexeme<'a>)) {
    if text.len() <= MAX_WORD_BYTES && text.contains(joiners) {
        emit(Lexeme::Compound(text));
    }
}

fn split_case<'a>(word: &'a str, emit: &mut impl FnMut(Lexeme<'a>)) {
    if word.len() > MAX_WORD_BYTES {
        return;
    }

    let mut start = 0;
    for at in 1..word.len() {
        if !starts_part(word.as_bytes(), at) {
            continue;
        }
        if start == 0 {
            emit(Lexeme::Compound(word));
        }
        emit(Lexeme::Word(&word[start..at]));
        start = at;
    }
    emit(Lexeme::Word(&word[start..]));
}

/// Whether a new part starts at byte `at`, as in `camel|Case` and `HTTP|Server`. A plural such as
/// `PRs` is one word.
fn starts_part(word: &[u8], at: usize) -> bool {
    if !word[at].is_ascii_uppercase() {
        return false;
    }
    let previous = word[at - 1];
    let after = &word[at + 1..];
    let opens_word = after.first().is_some_and(u8::is_ascii_lowercase) && after != b"s";
    previous.is_ascii_lowercase() || (opens_word && previous.is_ascii_alphanumeric())
}

#[cfg(test)]
mod tests;
