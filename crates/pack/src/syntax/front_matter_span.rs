//! Finds where a file's front matter is, which both `lines` and `front_matter` need to know.

use std::ops::Range;

use super::fields::FieldKey;

/// The first key must come within this many lines of the opening `---`, empty ones aside.
const LINES_TO_FIRST_KEY: usize = 4;

/// The bytes of the front matter, both `---` lines included.
///
/// Empty lines and one title may stand above it. It must hold a key, for otherwise the dashes are
/// horizontal rules, or else be empty and have no title above it.
pub fn locate(text: &str) -> Option<Range<usize>> {
    let mut lines = filled_lines(text);
    let mut opening = lines.next()?;
    let is_under_title = text[opening.clone()].trim() != "---";
    if is_under_title {
        opening = lines.next().filter(|line| text[line.clone()].trim() == "---")?;
    }

    let mut has_key = false;
    for (index, span) in lines.enumerate() {
        let line = &text[span.clone()];
        if matches!(line.trim_end(), "---" | "...") {
            let is_empty_at_top = index == 0 && !is_under_title;
            return (has_key || is_empty_at_top).then_some(opening.start..span.end);
        }

        // Under a title, `---` is more often a rule, so there it takes a key that we know.
        has_key |= key_of(line).is_some_and(|name| !is_under_title || is_known(name));
        let key_is_overdue = !has_key && index + 1 >= LINES_TO_FIRST_KEY;
        if key_is_overdue || line.starts_with("## ") {
            return None;
        }
    }
    None
}

/// The bytes of each line that isn't empty.
fn filled_lines(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut lines = text.split_inclusive('\n');
    let mut end = 0;
    std::iter::from_fn(move || {
        loop {
            let line = lines.next()?;
            end += line.len();
            if !line.trim().is_empty() {
                return Some(end - line.len()..end);
            }
        }
    })
}

/// The `name` of `name: value`. `- a: b`, `two words: c` and `https://host` have none.
pub(super) fn key_of(line: &str) -> Option<&str> {
    let (name, value) = line.split_once(':')?;
    let is_name = !name.is_empty()
        && !name.starts_with(['-', ' '])
        && name.trim_end().bytes().all(is_name_byte);
    (is_name && !value.starts_with("//")).then_some(name.trim_end())
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}

fn is_known(name: &str) -> bool {
    FieldKey::named(name).is_some()
        || name.eq_ignore_ascii_case("name")
        || name.eq_ignore_ascii_case("description")
}
