//! Stop words and chit-chat by language, and which language a text is in.
//!
//! The lists stay one string that is searched in place: building a set would cost each hook
//! process more than all its look-ups do.

use memchr::memmem;

/// One line per language, English first, folded like any other text and ending in a space.
const LISTS: &str = include_str!("stop_words.txt");
const LONGEST: usize = 20;

/// A set of languages, one bit per line of the list.
pub type Languages = u32;
pub const ENGLISH: Languages = 1;

/// The languages in which `word` says nothing.
pub fn languages(word: &str) -> Languages {
    if word.len() > LONGEST || word.bytes().any(|byte| byte.is_ascii_digit()) {
        return 0;
    }
    let lists = LISTS.as_bytes();
    let line = |at: usize| memchr::memchr_iter(b'\n', &lists[..at]).count();
    memmem::find_iter(lists, &format!(" {word} ")).fold(0, |languages, at| languages | 1 << line(at))
}

/// The languages other than English that a text is in, given [`languages`] for each of its words.
///
/// One list for all would lose "die", "war" and "car" in English, so a language counts only when it
/// has two votes and more than English has, or when the text holds nothing else.
pub fn foreign(words: impl Iterator<Item = Languages>) -> Languages {
    let mut votes = [0usize; Languages::BITS as usize];
    let mut content = false;
    for mut languages in words.filter(|&languages| languages != Languages::MAX) {
        content |= languages == 0;
        while languages != 0 {
            votes[languages.trailing_zeros() as usize] += 1;
            languages &= languages - 1;
        }
    }
    let most = votes[1..].iter().copied().max().unwrap_or(0);
    if most <= votes[0] || most < 2 && content {
        return 0;
    }
    (1..votes.len()).filter(|&language| votes[language] == most).fold(0, |set, language| set | 1 << language)
}
