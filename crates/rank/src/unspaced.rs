//! Chinese, Japanese, Korean and Thai, matched by overlapping groups of characters, which needs no
//! dictionary.

use crate::stop;

/// A group of characters that serves as a term.
pub struct Gram {
    pub text: String,
    /// What it weighs in a prompt when the pack knows it, and when not. About half of all groups
    /// straddle two words, so an unknown one says little.
    pub weights: (f32, f32),
    /// How many places further on the next word starts.
    pub stride: u32,
    /// Whether it ends its run.
    pub last: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Script {
    Han,
    Hiragana,
    /// Katakana and Thai spell sounds, so it takes three characters to say anything.
    Phonetic,
    Hangul,
}

fn script(letter: char) -> Option<Script> {
    match letter {
        ..'\u{e01}' => None,
        '々' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}' => {
            Some(Script::Han)
        }
        '\u{3041}'..='\u{309f}' => Some(Script::Hiragana),
        '\u{30a1}'..='\u{30fa}' | 'ー' | '\u{e01}'..='\u{e4e}' => Some(Script::Phonetic),
        '\u{ac00}'..='\u{d7a3}' => Some(Script::Hangul),
        _ => None,
    }
}

pub fn contains(letter: char) -> bool {
    script(letter).is_some()
}

/// Characters that are mostly grammar, but also part of words such as 请求 and 在线.
const LIGHT: &str =
    "和就都也很把被请請帮幫给給在又还還但好不有要会會能到上下个個一为為对對从從说說做用去来來";

/// Korean particles and verb endings, longest first.
const ENDINGS: &str = "해주세요 하겠습니다 했습니다 드립니다 합니다 됩니다 입니다 습니다 하세요 하려면 하려고 했어요 했는데 하는데 에서는 으로는 해줘요 \
    해줘 해요 했어 했다 한다 하다 하는 하고 하면 하기 하지 해서 해야 하자 할까 할게 된다 되는 되면 돼요 에서 에는 에게 으로 부터 까지 처럼 보다 이다 이야 인데 이랑 \
    은 는 이 가 을 를 에 의 와 과 도 만 로 랑 해 한 할 된 요";

/// Calls `emit` with each group of `run`. `is_stop` tells stop words.
pub fn split(run: &str, is_stop: &mut impl FnMut(&str) -> bool, emit: &mut impl FnMut(Gram)) {
    let letters: Vec<char> = run.chars().collect();
    for part in letters.chunk_by(|&one, &other| script(one) == script(other)) {
        match script(part[0]) {
            Some(Script::Han) => han(part, is_stop, emit),
            Some(Script::Hangul) => hangul(part, is_stop, emit),
            Some(Script::Phonetic) => {
                let share =
                    (part.len() as f32 / 5.0).max(1.0) / part.len().saturating_sub(2).max(1) as f32;
                groups(part, 3, |_| (share, share), emit);
            }
            // Hiragana is mostly particles and endings.
            _ => {}
        }
    }
}

fn han(letters: &[char], is_stop: &mut impl FnMut(&str) -> bool, emit: &mut impl FnMut(Gram)) {
    let mut piece = |letters: &[char]| {
        let weigh =
            |group: &[char]| match group.iter().filter(|&&letter| LIGHT.contains(letter)).count() {
                // Two characters that stand alone are surely a word.
                0 if letters.len() == 2 => (1.0, 0.8),
                0 if group.len() == 2 => (0.85, 0.4),
                light if light == group.len() => (0.1, 0.0),
                _ => (0.5, 0.1),
            };
        groups(letters, 2, weigh, emit);
    };
    let (mut start, mut at) = (0, 0);
    while at < letters.len() {
        let stop = (1..=3.min(letters.len() - at))
            .rev()
            .find(|length| is_stop(&String::from_iter(&letters[at..at + length])));
        if let Some(length) = stop {
            piece(&letters[start..at]);
            start = at + length;
        }
        at += stop.unwrap_or(1);
    }
    piece(&letters[start..]);
}

fn hangul(letters: &[char], is_stop: &mut impl FnMut(&str) -> bool, emit: &mut impl FnMut(Gram)) {
    let word = String::from_iter(letters);
    // 추가 and 경로 end like particles, so one syllable is left only before an unmistakable one.
    let cut = |ending: &str| {
        word.strip_suffix(ending).filter(|stem| {
            stem.chars().count() != 1 || ending.chars().count() > 1 || "을를은는에".contains(ending)
        })
    };
    let stem = ENDINGS.split_whitespace().find_map(cut).unwrap_or(&word);
    if !is_stop(&word) && !is_stop(stem) {
        let length = stem.chars().count();
        let share =
            if length == 1 { 0.5 } else { (length as f32 / 3.0).max(1.0) / (length as f32 - 1.0) };
        groups(&letters[..length], 2, |_| (share, share * 0.7), emit);
    }
}

fn groups(
    letters: &[char],
    size: usize,
    weigh: impl Fn(&[char]) -> (f32, f32),
    emit: &mut impl FnMut(Gram),
) {
    let size = size.min(letters.len()).max(1);
    for (at, group) in letters.windows(size).enumerate() {
        let last = at + size == letters.len();
        // Within a Korean or katakana word, the next group is no second word.
        let stride = if last || script(group[0]) == Some(Script::Han) { size as u32 } else { 0 };
        emit(Gram { text: String::from_iter(group), weights: weigh(group), stride, last });
    }
}

pub fn is_stop_word(word: &str) -> bool {
    stop::languages(word) != 0
}
