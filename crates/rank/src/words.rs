//! Splits text into words, keeping identifiers, paths and versions both whole and in parts.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::unspaced;

/// Longer runs are hashes or encoded data, which nobody asks for by name.
const LONGEST: usize = 80;

pub enum Piece<'a> {
    Word(&'a str),
    /// Several parts as one, such as `snake_case` or `src/lib`. The parts follow as words.
    Compound(&'a str),
    /// A run in a script that is matched by its characters.
    Unspaced(&'a str),
}

/// Composes characters and replaces full-width and other compatibility forms.
pub fn composed(text: &str) -> Cow<'_, str> {
    let plain =
        |letter: char| letter.is_ascii() || matches!(letter, '—' | '–' | '→' | '’' | '“' | '”');
    if text.is_ascii() || text.chars().all(plain) {
        text.into()
    } else {
        text.nfkc().collect::<String>().into()
    }
}

/// Lower case, without the accents that people leave out when they type.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(text.len());
    for letter in text.nfkc().flat_map(char::to_lowercase) {
        match letter {
            'ß' => folded += "ss",
            'æ' => folded += "ae",
            'œ' => folded += "oe",
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' => folded.push('d'),
            'ı' => folded.push('i'),
            'ё' => folded.push('е'),
            'ς' => folded.push('σ'),
            // Latin and Greek. In other scripts a mark makes another letter.
            '\u{c0}'..='\u{3ff}' | '\u{1e00}'..='\u{1fff}' => {
                folded.extend(letter.nfd().filter(|&part| !is_combining_mark(part)))
            }
            letter => folded.push(letter),
        }
    }
    folded
}

fn is_word(letter: char) -> bool {
    if letter.is_ascii() {
        letter.is_ascii_alphanumeric()
    } else {
        (letter.is_alphanumeric() || is_combining_mark(letter)) && !unspaced::contains(letter)
    }
}

fn is_joint(letter: char) -> bool {
    matches!(letter, '_' | '-' | '.' | '/' | '\'' | '’')
}

/// Calls `emit` with each piece of `text`, which must be [`composed`].
pub fn split<'a>(text: &'a str, emit: &mut impl FnMut(Piece<'a>)) {
    let mut rest = text;
    while let Some(start) = rest.find(|letter| is_word(letter) || unspaced::contains(letter)) {
        rest = &rest[start..];
        let mut end = rest.find(|letter| !is_word(letter)).unwrap_or(rest.len());
        if end == 0 {
            end = rest.find(|letter| !unspaced::contains(letter)).unwrap_or(rest.len());
            emit(Piece::Unspaced(&rest[..end]));
        } else {
            let simple = end;
            while let Some(next) =
                rest[end..].strip_prefix(is_joint).filter(|next| next.starts_with(is_word))
            {
                end = rest.len() - next.trim_start_matches(is_word).len();
            }
            if end == simple {
                split_case(&rest[..end], emit)
            } else {
                split_joined(&rest[..end], &['/', '.', '\''], emit)
            }
        }
        rest = &rest[end..];
    }
}

/// Splits at each sign in turn, so that `src/a_b.ts` also gives `a_b.ts` and `a_b`.
fn split_joined<'a>(text: &'a str, signs: &[char], emit: &mut impl FnMut(Piece<'a>)) {
    let (parts, inner): (Vec<&str>, _) = match signs {
        ['\'', inner @ ..] => {
            // "don't" is one stop word, but "l'export" and "Sam's" hold a word that counts.
            if text.ends_with("'t") || text.ends_with("’t") {
                return;
            }
            return text.split(['\'', '’']).for_each(|part| split_joined(part, inner, emit));
        }
        [sign, inner @ ..] => (text.split(*sign).collect(), Some(inner)),
        [] => (text.split(['_', '-']).collect(), None),
    };
    if parts.len() > 1 && text.len() <= LONGEST {
        emit(Piece::Compound(text));
    }
    for part in parts {
        match inner {
            Some(inner) => split_joined(part, inner, emit),
            None => split_case(part, emit),
        }
    }
}

/// Splits `camelCase` and `HTTPServer`, but not `PRs`.
fn split_case<'a>(word: &'a str, emit: &mut impl FnMut(Piece<'a>)) {
    if word.len() > LONGEST {
        return;
    }
    let bytes = word.as_bytes();
    let mut start = 0;
    for at in (1..bytes.len()).filter(|&at| bytes[at].is_ascii_uppercase()) {
        let opens_word =
            bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase) && &bytes[at + 1..] != b"s";
        if bytes[at - 1].is_ascii_lowercase() || opens_word && bytes[at - 1].is_ascii_alphanumeric()
        {
            if start == 0 {
                emit(Piece::Compound(word));
            }
            emit(Piece::Word(&word[start..at]));
            start = at;
        }
    }
    emit(Piece::Word(&word[start..]));
}

/// One spelling for `snake_case`, `snakeCase` and `snake-case`. Versions keep their dots.
pub fn joined(compound: &str) -> String {
    let numeric = compound.trim_start_matches('v');
    if numeric.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') {
        numeric.to_owned()
    } else {
        fold(compound).replace(is_joint, "")
    }
}
