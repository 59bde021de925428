//! Stop words and chit-chat by language, and which language a text is in.
//!
//! For a prompt the lists are searched in place, since building a table would cost more than all
//! its look-ups do. Indexing asks often enough to pay for one.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use memchr::memmem;
use rapidhash::fast::RapidHashMap;

/// One line per language, English first, folded like any other text and ending in a space.
const LISTS: &str = include_str!("stop_words.txt");
const LONGEST: usize = 20;

/// A set of languages, one bit per line of the list.
pub type Languages = u32;
pub const ENGLISH: Languages = 1;

/// The table is built after this many look-ups.
const WORTH_A_TABLE: usize = 200;
static LOOKUPS: AtomicUsize = AtomicUsize::new(0);
static TABLE: LazyLock<RapidHashMap<&str, Languages>> = LazyLock::new(|| {
    let mut table = RapidHashMap::with_capacity_and_hasher(2048, <_>::default());
    for (language, line) in LISTS.lines().enumerate() {
        line.split_ascii_whitespace().skip(1).for_each(|word| *table.entry(word).or_default() |= 1 << language);
    }
    table
});

/// The languages in which `word` says nothing.
pub fn languages(word: &str) -> Languages {
    if word.len() > LONGEST || word.bytes().any(|byte| byte.is_ascii_digit()) {
        return 0;
    }
    if LOOKUPS.load(Ordering::Relaxed) > WORTH_A_TABLE {
        return TABLE.get(word).copied().unwrap_or(0);
    }
    LOOKUPS.fetch_add(1, Ordering::Relaxed);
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

/// Whether a stem says that something happens, and not what to.
pub fn is_general(stem: &str) -> bool {
    const GENERAL: &str = "add arriv back begin chang code come complet deal edit end file finish fix happen help \
        keep land make migrat modifi move new next open project reach readi return revisit run \
        start switch talk time touch updat upgrad use work write";
    GENERAL.split(' ').any(|general| general == stem)
}
