//! Stop words and chit-chat by language, and which language a text is in.
//!
//! The table is built while compiling, since building it would cost a prompt more than all its
//! look-ups do.

use rapidhash::v3::rapidhash_v3;

/// One line per language, English first: its name, then its words, folded like any other text and
/// each followed by a space.
const LISTS: &[u8] = include_bytes!("stop_words.txt");

/// A set of languages, one bit per line of the list.
pub type Languages = u32;
pub const ENGLISH: Languages = 1;

/// Each word's digest and languages. It must have more slots than there are words.
type Table = [(u64, Languages); 4096];

static TABLE: Table = {
    let (mut table, mut language, mut start, mut end) = ([(0, 0); _], ENGLISH, 0, 0);
    while end < LISTS.len() {
        if LISTS[end] == b'\n' {
            (language, start) = (language << 1, end + 1);
        } else if LISTS[end] == b' ' {
            let digest = rapidhash_v3(LISTS.split_at(end).0.split_at(start).1);
            let slot = slot(&table, digest);
            (table[slot], start) = ((digest, table[slot].1 | language), end + 1);
        }
        end += 1;
    }
    table
};

/// Where `digest` is, or the free slot where it would be.
const fn slot(table: &Table, digest: u64) -> usize {
    let mut slot = digest as usize % table.len();
    while table[slot].1 != 0 && table[slot].0 != digest {
        slot = (slot + 1) % table.len();
    }
    slot
}

/// The languages in which `word` says nothing.
pub fn languages(word: &str) -> Languages {
    TABLE[slot(&TABLE, rapidhash_v3(word.as_bytes()))].1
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
    (1..votes.len())
        .filter(|&language| votes[language] == most)
        .fold(0, |set, language| set | 1 << language)
}

/// Whether a stem says that something happens, and not what to.
pub fn is_general(stem: &str) -> bool {
    const GENERAL: &str = "add arriv back begin chang code come complet deal edit end file finish fix happen help \
        keep land make migrat modifi move new next open project reach readi return revisit run \
        start switch talk time touch updat upgrad use work write";
    GENERAL.split(' ').any(|general| general == stem)
}

#[test]
fn the_table_holds_each_list_and_no_more() {
    let lists: Vec<Vec<&str>> = str::from_utf8(LISTS)
        .unwrap()
        .lines()
        .map(|line| line.split_whitespace().skip(1).collect())
        .collect();
    for word in lists.iter().flatten().chain(&["migration", "th", "the the"]) {
        let holding = (0..lists.len()).filter(|&language| lists[language].contains(word));
        assert_eq!(
            languages(word),
            holding.map(|language| 1 << language).sum::<Languages>(),
            "{word}"
        );
    }
}
