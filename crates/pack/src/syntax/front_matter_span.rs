//! Finds where a file's front matter is, which both `lines` and `front_matter` need to know.

use std::ops::Range;

use super::fields::FieldKey;
use super::yaml;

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
    let dashes = text[opening.clone()].trim_end();
    let indent = &dashes[..dashes.len() - "---".len()];

    let mut has_key = false;
    // Whether the lines look like Markdown, so that only a YAML parser can decide.
    let mut is_doubtful = false;
    for (index, span) in lines.enumerate() {
        let line = &text[span.clone()];
        if matches!(line.strip_prefix(indent).unwrap_or(line).trim_end(), "---" | "...") {
            let is_sure = has_key && !is_doubtful || index == 0 && !is_under_title;
            let is_yaml =
                || !is_under_title && yaml::mapping(&text[opening.end..span.start]).is_some();
            return (is_sure || is_yaml()).then_some(opening.start..span.end);
        }
        // Under a title, `---` is more often a rule, so there it takes a key that we know.
        has_key |= key_of(line.trim_start()).is_some_and(|name| !is_under_title || is_known(name));
        let is_heading =
            line.starts_with("## ") && (!has_key || text[..span.start].ends_with("\n\n"));
        is_doubtful |= is_heading || !has_key && index + 1 >= LINES_TO_FIRST_KEY;
    }
    None
}

/// The bytes of each line that isn't empty.
fn filled_lines(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    text.split_inclusive('\n').filter_map(move |line| {
        end += line.len();
        (!line.trim().is_empty()).then(|| end - line.len()..end)
    })
}

/// The `name` of `name: value` or `"name": value`. `- a: b`, `two words: c` and `https://host` have
/// none.
pub(super) fn key_of(line: &str) -> Option<&str> {
    let (name, value) = line.split_once(':')?;
    let name = name.trim_end();
    let quoted =
        ['"', '\''].iter().find_map(|&quote| name.strip_prefix(quote)?.strip_suffix(quote));
    let is_word = !name.is_empty()
        && !name.starts_with('-')
        && name.chars().all(|ch| ch.is_alphanumeric() || "_-".contains(ch));
    quoted.or((is_word && !value.starts_with("//")).then_some(name))
}

fn is_known(name: &str) -> bool {
    FieldKey::named(name).is_some()
        || name.eq_ignore_ascii_case("name")
        || name.eq_ignore_ascii_case("description")
}
