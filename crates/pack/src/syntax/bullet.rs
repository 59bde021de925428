//! The markers that open a list item: its bullet or number, and its check box.

use memkit_core::dates;

const BULLETS: [char; 12] = ['-', '*', '+', '•', '◦', '▪', '‣', '·', '–', '—', '●', '・'];
/// Bullets that are never part of a word, and so need no space after them: `•Milk`.
const TIGHT_BULLETS: [char; 2] = ['•', '・'];

/// Empty boxes, and those that mean "in progress", "deferred", "urgent" or "unsure".
const OPEN_BOXES: [&str; 12] =
    ["[ ]", "[]", "[  ]", "[\u{a0}]", "☐", "⬜", "🔲", "[~]", "[/]", "[>]", "[!]", "[?]"];
/// Ticked boxes. The last two have a Cyrillic `х`.
const TICKED_BOXES: [&str; 15] = [
    "[x]",
    "[X]",
    "[ x]",
    "[x ]",
    "[ x ]",
    "[v]",
    "[√]",
    "[✓]",
    "[✔]",
    "[✔\u{fe0f}]",
    "[✅]",
    "☑",
    "☒",
    "[х]",
    "[Х]",
];
const UNCLEAR_BOXES: [&str; 1] = ["[-]"];

/// What a check box says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tick {
    Open,
    Ticked,
    /// `[-]` is "cancelled" to some, and "in progress" to others.
    Unclear,
}

/// What follows the bullet or the number that `line` starts with.
///
/// `- Milk`, `2) Milk` and `-[ ] Milk` are items; `-5 degrees` and `**Milk**` are not.
pub fn bullet(line: &str) -> Option<&str> {
    let rest = line.strip_prefix(BULLETS).or_else(|| after_number(line))?;
    let is_set_off = rest.is_empty()
        || rest.starts_with(char::is_whitespace)
        || rest.starts_with('[')
        || line.starts_with(TIGHT_BULLETS);
    is_set_off.then(|| rest.trim_start())
}

/// What follows `12.` or `12)`. `2026. A year` has too many digits, and `3. September` is a date.
fn after_number(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let digits = line.len() - rest.len();
    if !(1..=3).contains(&digits) || opens_with_date(line) {
        return None;
    }
    rest.strip_prefix(['.', ')'])
}

pub(crate) fn opens_with_date(line: &str) -> bool {
    dates::find(line).is_some_and(|date| date.range.start == 0)
}

/// An item's text, taken apart at its check box.
pub(crate) struct BoxedText<'a> {
    /// `None` if it has no box.
    pub tick: Option<Tick>,
    /// The box as it is written.
    pub mark: &'a str,
    pub text: &'a str,
}

/// Takes the box off `[x] Milk`. `[x](x.md)` is a link, and keeps all its text.
pub(crate) fn check_box(text: &str) -> BoxedText<'_> {
    let kinds = [
        (Tick::Open, &OPEN_BOXES[..]),
        (Tick::Ticked, &TICKED_BOXES),
        (Tick::Unclear, &UNCLEAR_BOXES),
    ];
    for (tick, marks) in kinds {
        if let Some(mark) = marks.iter().find(|mark| text.starts_with(**mark))
            && !text[mark.len()..].starts_with('(')
        {
            let rest = text[mark.len()..].trim_start_matches('\u{fe0f}').trim_start();
            return BoxedText { tick: Some(tick), mark, text: rest };
        }
    }
    BoxedText { tick: None, mark: "", text }
}

/// Whether `line` opens with a box, after a bullet or not.
pub(crate) fn has_box(line: &str) -> bool {
    let line = line.trim_start();
    check_box(bullet(line).unwrap_or(line)).tick.is_some()
}
