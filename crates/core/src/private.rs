//! The marks by which a user keeps text to themselves: `<private>` parts, and `private: true`.

use std::ops::Range;

const OPEN: &str = "<private>";
const CLOSE: &str = "</private>";

/// `text` without its `<private>` parts.
pub fn without_parts(text: &str) -> String {
    let mut public = text.to_owned();
    for part in parts(text).into_iter().rev() {
        public.replace_range(part, "");
    }
    public
}

/// Where the `<private>` parts are, with their tags. They may be nested and in any letter case. An
/// unmatched tag hides everything up to the end of the text, or back to its start.
pub fn parts(text: &str) -> Vec<Range<usize>> {
    let mut parts: Vec<Range<usize>> = Vec::new();
    let (mut depth, mut start) = (0usize, 0);
    for (at, _) in text.match_indices('<') {
        let is_at = |tag: &str| {
            text.get(at..at + tag.len()).is_some_and(|found| found.eq_ignore_ascii_case(tag))
                && !is_only_named(text, at)
        };
        if is_at(OPEN) && !is_type_argument(text, at) {
            start = if depth == 0 { at } else { start };
            depth += 1;
        } else if is_at(CLOSE) {
            if depth == 0 {
                parts.clear();
                start = 0;
            }
            depth = depth.saturating_sub(1);
            parts.extend((depth == 0).then_some(start..at + CLOSE.len()));
        }
    }
    parts.extend((depth > 0).then_some(start..text.len()));
    parts
}

/// Whether the tag at `at` is in backticks with no other word, as in a text about these tags.
fn is_only_named(text: &str, at: usize) -> bool {
    let before = text[..at].rsplit_once('`').map(|(_, inside)| inside);
    let after = text[at..].split_once('`').map(|(inside, _)| inside);
    let line = text[..at].rsplit('\n').next().unwrap_or("");
    let is_in_backticks = line.matches('`').count() % 2 == 1;
    let Some((before, after)) = before.zip(after).filter(|_| is_in_backticks) else { return false };
    let quoted = format!("{before}{after}").to_lowercase().replace(OPEN, "").replace(CLOSE, "");
    !quoted.contains(|c: char| c.is_alphanumeric() || c == '\n')
}

/// Whether the opening tag at `at` is code, such as `Key<Private>`.
fn is_type_argument(text: &str, at: usize) -> bool {
    text[..at]
        .rsplit(|c: char| !c.is_alphanumeric())
        .next()
        .is_some_and(|name| name.starts_with(char::is_uppercase))
        && text[at..].starts_with("<Private>")
        && !text[at..].to_lowercase().contains(CLOSE)
}

/// The numbers of the lines that say `private: true` in front matter. That may stand anywhere in
/// `text`, since a whole note can be pasted into a diary or a handoff.
pub fn flagged_lines(text: &str) -> Vec<usize> {
    let (mut flagged, mut is_in_keys, mut is_in_code) = (Vec::new(), false, false);
    for (index, line) in text.lines().enumerate() {
        is_in_code ^= line.trim_start().starts_with("```");
        match line.split_once(':') {
            Some((key, value)) if is_in_keys && key.trim().eq_ignore_ascii_case("private") => {
                let value = value.to_lowercase();
                let first =
                    value.split(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty());
                flagged.extend(
                    matches!(first, Some("true" | "yes" | "on" | "y" | "1")).then_some(index + 1),
                );
            }
            Some(_) => {}
            None if line.trim().trim_start_matches('\\') == "---" => {
                is_in_keys = !is_in_keys && !is_in_code;
            }
            None => is_in_keys &= line.is_empty() || line.starts_with([' ', '-', '#']),
        }
    }
    flagged
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn private_parts_are_left_out() {
        for (text, expected) in [
            ("a <private>b</private> c", "a  c"),
            ("a <PRIVATE>b\nb</Private> c <private>d</private>", "a  c "),
            ("a <private>b <private>c</private> d</private> e", "a  e"),
            ("a <private>never closed", "a "),
            ("opened earlier</private> a", " a"),
            ("`a`=<private>`b`</private>, `c`", "`a`=, `c`"),
            ("Key<Private> and Key<Public>", "Key<Private> and Key<Public>"),
            ("it is<Private>b", "it is"),
            ("é < b <privately> c", "é < b <privately> c"),
            ("run `ssh <private>b</private>`", "run `ssh `"),
            ("`a` <private>b</private> `c`", "`a`  `c`"),
            (
                "use `<private>` or `<private>…</private>`",
                "use `<private>` or `<private>…</private>`",
            ),
        ] {
            assert_eq!(without_parts(text), expected, "{text}");
        }
    }

    #[test]
    fn only_front_matter_flags_a_text() {
        for (text, expected) in [
            ("---\nprivate: true\n---\nText", &[2][..]),
            ("## Today\n---\ntags:\n  - a\nPrivate: 'Yes'\n---", &[5]),
            ("---\nprivate: true # mine\n---", &[2]),
            ("Levels\n\n---\nPrivate: the helpers", &[]),
            ("---\nprivate: true, do not share\n---", &[2]),
            ("---\nprivate: false\n---", &[]),
            ("---\nname: a\n---\nprivate: true", &[]),
            ("```yaml\n---\nprivate: true\n```", &[]),
        ] {
            assert_eq!(flagged_lines(text), expected, "{text}");
        }
    }
}
