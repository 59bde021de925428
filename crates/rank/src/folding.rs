//! Brings the many ways to write a letter down to one.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Lower case, without the accents that people leave out when they type: `Déjà` gives `deja`.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }

    let mut folded = String::with_capacity(text.len());
    for letter in text.nfkc().flat_map(char::to_lowercase) {
        match letter {
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' => folded.push('d'),
            'ı' => folded.push('i'),
            'ё' => folded.push('е'),
            'ς' => folded.push('σ'),
            // Latin and Greek. In other scripts a mark makes another letter, as in `и` and `й`.
            '\u{c0}'..='\u{3ff}' | '\u{1e00}'..='\u{1fff}' => {
                folded.extend(letter.nfd().filter(|&part| !is_combining_mark(part)));
            }
            _ => folded.push(letter),
        }
    }
    folded
}

/// Joins accents to their letters, and replaces compatibility forms: `ＡＰＩ` gives `API`.
pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || text.chars().all(is_plain) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.nfkc().collect())
}

/// Whether `letter` is common in English text and known to need no normalizing, which is slow.
fn is_plain(letter: char) -> bool {
    letter.is_ascii() || matches!(letter, '—' | '–' | '→' | '’' | '“' | '”')
}

#[cfg(test)]
mod tests {
    use super::fold;

    #[track_caller]
    fn check(text: &str, expected: &str) {
        assert_eq!(fold(text), expected);
    }

    #[test]
    fn case_and_accents_are_dropped() {
        check("README", "readme");
        check("Déjà", "deja");
        check("de\u{301}ja\u{300}", "deja");
        check("Straße", "strasse");
        check("Œuvre", "oeuvre");
        check("Łódź", "lodz");
        check("İstanbul ılık", "istanbul ilik");
        check("Tiếng Việt", "tieng viet");
        check("Οδός", "οδοσ");
        check("Ёлка", "елка");
        check("ＡＰＩ", "api");
    }

    #[test]
    fn a_mark_that_makes_another_letter_stays() {
        check("Мой", "мой");
        check("バグ", "バグ");
    }
}
