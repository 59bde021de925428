//! What a line is, as far as the line alone can tell.

use std::hash::{BuildHasher, RandomState};

/// The start of a heading that `memkit log` writes, with a `0` for any digit.
const STAMP: &str = "0000-00-00 00:00";

/// The level of `## Plans`. `##Plans` is a heading too, but `#12` and `#tag` are text.
pub(super) fn heading_level(line: &str) -> Option<usize> {
    let words = line.trim_start_matches('#');
    let level = line.len() - words.len();
    let is_heading = match level {
        1..=6 if words.starts_with([' ', '\t', '\u{a0}']) => true,
        2..=6 => words.starts_with(char::is_alphanumeric),
        _ => false,
    };
    is_heading.then_some(level)
}

/// Whether `line` is `===` or longer, which makes a heading of the text above it.
pub(super) fn is_underline(line: &str) -> bool {
    line.len() >= 3 && line.bytes().all(|byte| byte == b'=')
}

/// Whether `line` is `---` or longer, which may be a rule or an underline.
pub(super) fn is_dashes(line: &str) -> bool {
    line.len() >= 3 && line.bytes().all(|byte| byte == b'-')
}

/// `line` without invisible characters at its start: colour codes, NUL bytes, and the byte-order
/// mark of a file that was joined to another.
pub(super) fn visible_start(mut line: &str) -> &str {
    loop {
        line = line.trim_start_matches(['\0', '\u{feff}']);
        let Some(code) = line.strip_prefix("\x1b[") else { return line };
        let end = code.trim_start_matches(|ch: char| ch.is_ascii_digit() || ch == ';');
        let Some(rest) = end.strip_prefix(['m', 'K']) else { return line };
        line = rest;
    }
}

/// The start of an [`end_mark`].
pub(crate) const END_MARK: &str = "<!-- id:";

/// A random mark for the end of appended text: `<!-- id:3fa9c1 -->`. Git's union merge keeps one
/// copy of a last line that both sides added, so no two additions may end alike.
pub(crate) fn end_mark() -> String {
    // The standard library seeds each `RandomState` differently, which is random enough.
    let six_digits = RandomState::new().hash_one(0) >> 40;
    format!("{END_MARK}{six_digits:06x} -->")
}

/// The run of backticks or tildes with which `line` opens or closes a fence: `~~~` for `~~~rust`.
/// A line with the same character further on, such as `~~~a~~~`, is text.
pub fn fence(line: &str) -> Option<&str> {
    let ch = line.chars().next().filter(|ch| matches!(ch, '`' | '~'))?;
    let rest = line.trim_start_matches(ch);
    let mark = &line[..line.len() - rest.len()];
    (mark.len() >= 3 && !rest.contains(ch)).then_some(mark)
}

/// Whether `line` is a heading as `memkit log` writes them, which no fence or comment may hide:
/// `## 2026-01-09 14:05 Title`, at level 2 or 3.
pub fn is_stamped_heading(line: &str) -> bool {
    let Some(title) = line.strip_prefix("## ").or_else(|| line.strip_prefix("### ")) else {
        return false;
    };
    title.len() >= STAMP.len()
        && title.bytes().zip(STAMP.bytes()).all(|(byte, shape)| match shape {
            b'0' => byte.is_ascii_digit(),
            _ => byte == shape,
        })
}

/// Whether `line` opens or closes a merge conflict: `<<<<<<< HEAD`.
pub fn is_conflict_marker(line: &str) -> bool {
    line.starts_with("<<<<<<< ") || line.starts_with(">>>>>>> ")
}
