//! Stop words and chit-chat by language, and which language a text is in.
//!
//! The table is built while compiling, since building it would cost a prompt more than all its
//! look-ups do.

use rapidhash::v3::rapidhash_v3;

/// One line per language, English first: its name, then its words, folded like any other text and
/// each followed by a space.
const LISTS: &[u8] = include_bytes!("stop_words.txt");

/// Stems that say that something happens, and not what it happens to.
const GENERAL_STEMS: &str = "add arriv back begin chang code come complet deal edit end file \
    finish fix happen help keep land make migrat modifi move new next open project reach readi \
    return revisit run start switch talk time touch updat upgrad use work write";

/// A set of languages, with one bit for each line of [`LISTS`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Languages(u32);

impl Languages {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ENGLISH: Self = Self(1);
    pub(crate) const ALL: Self = Self(u32::MAX);
    const CAPACITY: usize = u32::BITS as usize;

    const fn of_line(line: usize) -> Self {
        Self(1 << line)
    }

    pub(crate) const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Removes the first language, and returns its line.
    fn pop_line(&mut self) -> Option<usize> {
        if self.is_empty() {
            return None;
        }
        let line = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(line)
    }
}

/// The languages in which the folded `word` says nothing.
pub(crate) fn languages(word: &str) -> Languages {
    TABLE[slot_of(&TABLE, rapidhash_v3(word.as_bytes()))].languages
}

/// The languages other than English that a text is in, given [`languages`] for each of its words.
///
/// Each stop word is a vote for its languages. One list for all would lose "die", "war" and "car"
/// in English, so a language counts only when it has more votes than English, and either has two
/// of them or the text holds nothing but stop words.
pub(crate) fn foreign(words: impl Iterator<Item = Languages>) -> Languages {
    let mut votes = [0usize; Languages::CAPACITY];
    let mut has_content = false;
    for mut languages in words.filter(|&languages| languages != Languages::ALL) {
        has_content |= languages.is_empty();
        while let Some(line) = languages.pop_line() {
            votes[line] += 1;
        }
    }

    let [english, others @ ..] = votes;
    let top_votes = others.into_iter().max().unwrap_or(0);
    if top_votes <= english || (top_votes < 2 && has_content) {
        return Languages::NONE;
    }

    (1..votes.len())
        .filter(|&line| votes[line] == top_votes)
        .map(Languages::of_line)
        .fold(Languages::NONE, Languages::union)
}

/// Whether `stem` is that of a word such as "add", "change" or "help".
pub(crate) fn is_general(stem: &str) -> bool {
    GENERAL_STEMS.split(' ').any(|general| general == stem)
}

/// A hash table with linear probing. It must have more slots than there are words.
type Table = [Slot; 4096];

#[derive(Clone, Copy)]
struct Slot {
    /// The hash of the word.
    hash: u64,
    /// Empty in a free slot.
    languages: Languages,
}

static TABLE: Table = build_table();

/// A `const fn` can use neither iterators nor ranges, so this walks the bytes by hand.
const fn build_table() -> Table {
    let mut table = [Slot { hash: 0, languages: Languages::NONE }; _];
    let mut line = 0;
    let mut word_start = 0;
    let mut at = 0;
    while at < LISTS.len() {
        if LISTS[at] == b'\n' {
            line += 1;
            word_start = at + 1;
        } else if LISTS[at] == b' ' {
            let (read, _) = LISTS.split_at(at);
            let (_, word) = read.split_at(word_start);
            insert(&mut table, word, Languages::of_line(line));
            word_start = at + 1;
        }
        at += 1;
    }
    table
}

const fn insert(table: &mut Table, word: &[u8], language: Languages) {
    let hash = rapidhash_v3(word);
    let slot = slot_of(table, hash);
    table[slot] = Slot { hash, languages: table[slot].languages.union(language) };
}

/// Where `hash` is, or the free slot where it would be.
const fn slot_of(table: &Table, hash: u64) -> usize {
    let mut slot = hash as usize % table.len();
    while !table[slot].languages.is_empty() && table[slot].hash != hash {
        slot = (slot + 1) % table.len();
    }
    slot
}

#[cfg(test)]
mod tests;
