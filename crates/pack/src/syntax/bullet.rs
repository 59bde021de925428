//! The signs that open a list item: its bullet or number, and its check box.

use memkit_core::dates;

const BULLETS: [char; 12] = ['-', '*', '+', '•', '◦', '▪', '‣', '·', '–', '—', '●', '・'];
/// Bullets that are never part of a word, and so need no space after them: `•Milk`.
const TIGHT_BULLETS: [char; 2] = ['•', '・'];

pub(crate) const EMPTY_BOXES: [&str; 3] = ["[ ]", "[]", "☐"];
const TICKED_BOXES: [&str; 9] = ["[x]", "[X]", "[ x]", "[x ]", "[✓]", "[✔]", "[-]", "☑", "☒"];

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
pub(crate) struct Boxed<'a> {
    /// `None` if it has no box.
    pub ticked: Option<bool>,
    pub text: &'a str,
}

/// Takes the box off `[x] Milk`. `[x](x.md)` is a link, and keeps all its text.
pub(crate) fn check_box(text: &str) -> Boxed<'_> {
    if let Some(text) = after_box(text, &EMPTY_BOXES) {
        return Boxed { ticked: Some(false), text };
    }
    if let Some(text) = after_box(text, &TICKED_BOXES) {
        return Boxed { ticked: Some(true), text };
    }
    Boxed { ticked: None, text }
}

fn after_box<'a>(text: &'a str, boxes: &[&str]) -> Option<&'a str> {
    let rest = boxes.iter().find_map(|mark| text.strip_prefix(mark))?;
    (!rest.starts_with('(')).then(|| rest.trim_start())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bullets() {
        for (line, expected) in [
            ("- Milk", Some("Milk")),
            ("*\tMilk", Some("Milk")),
            ("— Milk", Some("Milk")),
            ("•Milk", Some("Milk")),
            ("12. Milk", Some("Milk")),
            ("2) Milk", Some("Milk")),
            ("-[ ] Milk", Some("[ ] Milk")),
            ("-", Some("")),
            ("-5 degrees", None),
            ("**Milk**", None),
            ("1.5 litres", None),
            ("2026. A year", None),
            ("3. September", None),
        ] {
            assert_eq!(bullet(line), expected, "{line}");
        }
    }

    #[test]
    fn check_boxes() {
        for (item, ticked, text) in [
            ("[ ] Milk", Some(false), "Milk"),
            ("[]Milk", Some(false), "Milk"),
            ("[X] Milk", Some(true), "Milk"),
            ("☑ Milk", Some(true), "Milk"),
            ("[x](x.md)", None, "[x](x.md)"),
            ("Milk [x]", None, "Milk [x]"),
        ] {
            let found = check_box(item);
            assert_eq!((found.ticked, found.text), (ticked, text), "{item}");
        }
    }
}
