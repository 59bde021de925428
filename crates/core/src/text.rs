//! Small operations on text: measuring, cutting, comparing, and keeping it inert.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// `text` with `\n` for every line end.
pub fn unix_lines(text: &str) -> Cow<'_, str> {
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text.into()
    }
}

/// The number of the line that holds byte `at`.
pub fn line_at(text: &str, at: usize) -> usize {
    text.as_bytes()[..at.min(text.len())].iter().filter(|&&byte| byte == b'\n').count() + 1
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The length in UTF-16 units, which is how the client counts.
pub fn utf16_len(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}

/// A rough count of model tokens: four ASCII characters each, or one of any other kind.
pub fn tokens(text: &str) -> usize {
    text.chars().map(|letter| if letter.is_ascii() { 1 } else { 4 }).sum::<usize>().div_ceil(4)
}

/// The first and the last `end_bytes` of a huge text, or all of any other.
pub fn without_middle(text: &str, end_bytes: usize) -> Cow<'_, str> {
    if text.len() <= 2 * end_bytes {
        return Cow::Borrowed(text);
    }
    let head = &text[..text.floor_char_boundary(end_bytes)];
    let tail = &text[text.ceil_char_boundary(text.len() - end_bytes)..];
    Cow::Owned(format!("{head}\n{tail}"))
}

/// At most `limit` units of `text`, cut between words where it can be, and ending in `…` if cut.
pub fn truncate(text: &str, limit: usize) -> String {
    if limit == 0 {
        return String::new();
    }
    let mut used = 0;
    // The end of what fits with one unit to spare for the `…`.
    let mut end = 0;
    for (at, letter) in text.char_indices() {
        used += letter.len_utf16();
        if used > limit {
            return format!("{}…", whole_words(&text[..end]));
        }
        if used < limit {
            end = at + letter.len_utf8();
        }
    }
    text.to_owned()
}

/// `head` without its last word, which may be cut, unless that would lose a third of it.
fn whole_words(head: &str) -> &str {
    match head.rfind(char::is_whitespace) {
        Some(space) if space > head.len() * 2 / 3 => head[..space].trim_end(),
        _ => head.trim_end(),
    }
}

/// The first line that says something, cut to serve as a title or a summary.
pub fn headline(text: &str, limit: usize) -> String {
    let mut lines = text.lines().map(|line| line.trim_start_matches(['#', ' ', '\t']).trim_end());
    let first = lines.find(|line| line.chars().any(char::is_alphanumeric));
    truncate(first.unwrap_or(text.trim()), limit)
}

/// Removes escape sequences and characters that control a terminal or hide text from a reader.
pub fn strip_controls(text: &str) -> Cow<'_, str> {
    if text.contains(is_control) {
        strip_ansi(text).replace(is_control, "").into()
    } else {
        text.into()
    }
}

/// Drops what gets into a file by accident: a terminal's colour codes, and NUL bytes.
pub fn strip_ansi(text: &str) -> Cow<'_, str> {
    if !text.as_bytes().contains(&0x1b) && !text.as_bytes().contains(&0) {
        return text.into();
    }
    let mut parts = text.split("\x1b[");
    let mut plain = parts.next().unwrap_or("").to_owned();
    for part in parts {
        let end = part.trim_start_matches(|c: char| c.is_ascii_digit() || ";?".contains(c));
        plain += end.strip_prefix(|c: char| c.is_ascii_alphabetic()).unwrap_or(part);
    }
    plain.replace(['\0', '\x1b'], "").into()
}

/// `text` moved left by the indent that all its lines share.
pub fn unindented(text: &str) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let filled = text.lines().filter(|line| !line.trim().is_empty());
    let shared = filled.map(indent).min().unwrap_or(0);
    text.split_inclusive('\n').map(|line| &line[shared.min(indent(line))..]).collect()
}

/// Control characters, direction overrides and invisible tag characters.
fn is_control(letter: char) -> bool {
    match letter {
        '\n' | '\t' => false,
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}' => true,
        _ => letter.is_control(),
    }
}

/// JSON with `\ufffd` for each half of an emoji, such as `\ud83d`, that lacks its other half.
/// Clients cut text by UTF-16 units, and a parser would refuse the whole message.
pub fn replace_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut replaced = String::with_capacity(json.len());
    let mut rest = json;
    while let Some(at) = rest.find('\\') {
        let (before, escape) = rest.split_at(at);
        replaced += before;
        let length = match (unit(escape), escape.get(6..).and_then(unit)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => 12,
            (Some(0xd800..=0xdfff), _) => 6,
            _ => escape.ceil_char_boundary(2),
        };
        replaced += if length == 6 { "\\ufffd" } else { &escape[..length] };
        rest = &escape[length..];
    }
    replaced + rest
}

/// "1 note", "2 notes", "2 entries".
pub fn count(number: usize, noun: &str) -> String {
    if number == 1 {
        return format!("1 {noun}");
    }
    match noun.strip_suffix("ry") {
        Some(stem) => format!("{number} {stem}ries"),
        None => format!("{number} {noun}s"),
    }
}

/// The lower-case words of `text`, with one space between and around them, so that a phrase can be
/// found with `contains(" two words ")`.
pub fn spaced_words(text: &str) -> String {
    let plain = text.to_lowercase().replace(['\'', '’'], "");
    let words: Vec<&str> = plain
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    format!(" {} ", words.join(" "))
}

/// Whether `letter` is of a script with no spaces between its words, so that a word may start
/// anywhere.
pub fn is_unspaced(letter: char) -> bool {
    matches!(letter,
            // Thai, Lao, Tibetan, Myanmar and Khmer.
            '\u{e01}'..='\u{109f}' | '\u{1780}'..='\u{17ff}'
            // Kana.
            | '\u{3041}'..='\u{30ff}' | '\u{ff66}'..='\u{ff9f}'
            // Han.
            | '々' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

/// `text` with each accent joined to its letter, where it was typed apart.
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.nfc().collect() }
}

/// Lower case, without the accents that people leave out when they type: `Café` is `cafe`.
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
                folded.extend(letter.nfd().filter(|&part| !is_combining_mark(part)));
            }
            letter => folded.push(letter),
        }
    }
    folded
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn truncates_between_words_where_it_can() {
        for (text, limit, expected) in [
            ("short", 5, "short"),
            ("take a snapshot first", 18, "take a snapshot…"),
            ("a verylongword", 8, "a veryl…"),
            ("😀😀😀", 4, "😀…"),
            ("any", 0, ""),
        ] {
            assert_eq!(truncate(text, limit), expected);
        }
    }

    #[test]
    fn a_headline_is_the_first_line_with_words() {
        assert_eq!(headline("\n---\n## Use pnpm \nAlways.", 80), "Use pnpm");
        assert_eq!(headline(" ??? ", 80), "???");
    }

    #[test]
    fn inert_text_keeps_only_line_ends_and_tabs() {
        assert_eq!(strip_controls("a\u{1b}[2J\tb\u{202e}\n\u{e0041}c"), "a\tb\nc");
    }

    #[test]
    fn words_are_compared_plainly() {
        assert_eq!(spaced_words("Don't  e-mail Sam!"), " dont e mail sam ");
    }

    #[test]
    fn only_some_scripts_have_no_spaces() {
        assert!("迁のサーภລក".chars().all(is_unspaced));
        assert!(!"aạệა민ሀἀ".chars().any(is_unspaced));
    }

    #[track_caller]
    fn check_fold(text: &str, expected: &str) {
        assert_eq!(fold(text), expected);
    }

    #[test]
    fn case_and_accents_are_dropped() {
        check_fold("README", "readme");
        check_fold("Déjà", "deja");
        check_fold("de\u{301}ja\u{300}", "deja");
        check_fold("Straße", "strasse");
        check_fold("Œuvre", "oeuvre");
        check_fold("Łódź", "lodz");
        check_fold("İstanbul ılık", "istanbul ilik");
        check_fold("Tiếng Việt", "tieng viet");
        check_fold("Οδός", "οδοσ");
        check_fold("Ёлка", "елка");
        check_fold("ＡＰＩ", "api");
    }

    #[test]
    fn a_mark_that_makes_another_letter_stays() {
        check_fold("Мой", "мой");
        check_fold("バグ", "バグ");
    }
}
