//! Chinese, Japanese, Korean and Thai, matched by overlapping groups of characters, which needs no
//! dictionary: `数据库` gives `数据` and `据库`.

use memkit_core::text;

use crate::analysis::stop_words;
use crate::analysis::term::TermWeights;

/// Han characters that are mostly grammar, but also part of words such as 请求 and 在线.
const LIGHT_HAN: &str =
    "和就都也很把被请請帮幫给給在又还還但好不有要会會能到上下个個一为為对對从從说說做用去来來";
/// The most characters in a Han stop word.
const MAX_HAN_STOP_WORD: usize = 3;

/// Korean verb endings and particles. The first that fits is cut off, so the longest come first.
const KOREAN_ENDINGS: &str = "해주세요 하겠습니다 했습니다 드립니다 합니다 됩니다 입니다 습니다 \
    하세요 하려면 하려고 했어요 했는데 하는데 에서는 으로는 해줘요 \
    해줘 해요 했어 했다 한다 하다 하는 하고 하면 하기 하지 해서 해야 하자 할까 할게 \
    된다 되는 되면 돼요 에서 에는 에게 으로 부터 까지 처럼 보다 이다 이야 인데 이랑 \
    은 는 이 가 을 를 에 의 와 과 도 만 로 랑 해 한 할 된 요";
/// The endings of one syllable that seldom end a word of two.
const UNMISTAKABLE_PARTICLES: &str = "을를은는에";

/// A group of characters that serves as a term.
pub(crate) struct Gram {
    pub text: String,
    /// About half of all groups straddle two words, so an unknown one weighs little.
    pub weights: TermWeights,
    /// The distance to the next word, in positions. 0 in the middle of a word.
    pub stride: u32,
    /// The distance to the next group, in positions.
    pub advance: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Script {
    Han,
    Hiragana,
    /// Katakana and Thai spell sounds, so it takes three characters to say anything.
    Phonetic,
    Hangul,
}

/// Whether `letter` belongs to one of these scripts.
pub(crate) fn contains(letter: char) -> bool {
    script(letter).is_some()
}

/// The groups of `run`, without its stop words.
pub(crate) fn split(run: &str) -> Vec<Gram> {
    let letters: Vec<char> = run.chars().collect();
    let mut grams = Vec::new();
    for part in letters.chunk_by(|&one, &other| script(one) == script(other)) {
        match script(part[0]) {
            Some(Script::Han) => add_han(part, &mut grams),
            Some(Script::Hangul) => add_hangul(part, &mut grams),
            Some(Script::Phonetic) => add_phonetic(part, &mut grams),
            // Hiragana is mostly particles and endings.
            Some(Script::Hiragana) | None => {}
        }
    }
    grams
}

fn script(letter: char) -> Option<Script> {
    match letter {
        // The usual case, decided by one comparison.
        ..'\u{e01}' => None,
        '\u{ac00}'..='\u{d7a3}' => Some(Script::Hangul),
        _ if !text::is_unspaced(letter) => None,
        '\u{3041}'..='\u{309f}' => Some(Script::Hiragana),
        '\u{30a1}'..='\u{30fa}' | 'ー' | '\u{e01}'..='\u{e4e}' => Some(Script::Phonetic),
        '々' | '\u{3400}'..='\u{faff}' | '\u{20000}'.. => Some(Script::Han),
        _ => None,
    }
}

/// Adds the pairs of each phrase between stop words: `我的备份` gives only `备份`.
fn add_han(letters: &[char], grams: &mut Vec<Gram>) {
    let mut phrase_start = 0;
    let mut at = 0;
    while at < letters.len() {
        if let Some(length) = leading_stop_word(&letters[at..]) {
            add_han_phrase(&letters[phrase_start..at], grams);
            at += length;
            phrase_start = at;
        } else {
            at += 1;
        }
    }
    add_han_phrase(&letters[phrase_start..], grams);
}

/// The length of the longest stop word that `letters` start with.
fn leading_stop_word(letters: &[char]) -> Option<usize> {
    let longest = MAX_HAN_STOP_WORD.min(letters.len());
    (1..=longest).rev().find(|&length| is_stop_word(&String::from_iter(&letters[..length])))
}

fn add_han_phrase(phrase: &[char], grams: &mut Vec<Gram>) {
    add_groups(phrase, 2, |group| han_weights(group, phrase), grams);
}

fn han_weights(group: &[char], phrase: &[char]) -> TermWeights {
    let light = group.iter().filter(|&&letter| LIGHT_HAN.contains(letter)).count();
    if light == 0 && phrase.len() == 2 {
        // Two characters that stand alone are surely a word.
        TermWeights { known: 1.0, unknown: 0.8 }
    } else if light == 0 && group.len() == 2 {
        TermWeights { known: 0.85, unknown: 0.4 }
    } else if light == group.len() {
        TermWeights { known: 0.1, unknown: 0.0 }
    } else {
        TermWeights { known: 0.5, unknown: 0.1 }
    }
}

/// Adds groups of three. Together they weigh one word for every five characters, and at least one.
fn add_phonetic(letters: &[char], grams: &mut Vec<Gram>) {
    let words = (letters.len() as f32 / 5.0).max(1.0);
    let groups = letters.len().saturating_sub(2).max(1);
    add_groups(letters, 3, |_| TermWeights::both(words / groups as f32), grams);
}

/// Adds the pairs of a word's stem. Together they weigh one word for every three syllables, and at
/// least one. A lone syllable weighs half a word.
fn add_hangul(letters: &[char], grams: &mut Vec<Gram>) {
    let word = String::from_iter(letters);
    let stem = korean_stem(&word);
    if is_stop_word(&word) || is_stop_word(stem) {
        return;
    }

    let syllables = stem.chars().count();
    let words = (syllables as f32 / 3.0).max(1.0);
    let share = if syllables == 1 { 0.5 } else { words / (syllables as f32 - 1.0) };
    let weights = TermWeights { known: share, unknown: share * 0.7 };
    add_groups(&letters[..syllables], 2, |_| weights, grams);
}

/// `word` without its ending: `배포는` gives `배포`.
fn korean_stem(word: &str) -> &str {
    for ending in KOREAN_ENDINGS.split_whitespace() {
        let Some(stem) = word.strip_suffix(ending) else { continue };
        // 추가 and 경로 are whole words that only seem to end in a particle.
        let is_doubtful = stem.chars().count() == 1
            && ending.chars().count() == 1
            && !UNMISTAKABLE_PARTICLES.contains(ending);
        if !is_doubtful {
            return stem;
        }
    }
    word
}

/// Adds each group of `size` neighbours, or all of `letters` as one group if they are fewer.
fn add_groups(
    letters: &[char],
    size: usize,
    weigh: impl Fn(&[char]) -> TermWeights,
    grams: &mut Vec<Gram>,
) {
    let size = size.min(letters.len()).max(1);
    for (at, group) in letters.windows(size).enumerate() {
        let is_last = at + size == letters.len();
        // A Han word may end anywhere. In the other scripts, all of `letters` is one word.
        let may_end_word = is_last || script(group[0]) == Some(Script::Han);
        grams.push(Gram {
            text: String::from_iter(group),
            weights: weigh(group),
            stride: if may_end_word { size as u32 } else { 0 },
            advance: if is_last { size as u32 } else { 1 },
        });
    }
}

fn is_stop_word(word: &str) -> bool {
    !stop_words::languages(word).is_empty()
}

#[cfg(test)]
mod tests;
