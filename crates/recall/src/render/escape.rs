//! Keeps users' text from being read as our markup, or as the client's.

use memkit_core::text;

/// Tags with a meaning to us or to the client. So has any with `-`, `_` or `:` in its name.
const TAGS: [&str; 14] = [
    "memory",
    "entry",
    "system",
    "user",
    "assistant",
    "human",
    "summary",
    "thinking",
    "invoke",
    "parameter",
    "result",
    "output",
    "error",
    "instructions",
];
const JOINERS: [char; 3] = ['-', '_', ':'];

/// `text` with nothing that could open or close a tag that matters. `Vec<String>` stays as it is.
pub(crate) fn safe(text: &str) -> String {
    let plain = text::inert(text);
    let mut parts = plain.split('<');
    let mut safe = parts.next().unwrap_or("").to_owned();
    for part in parts {
        safe += if starts_tag(part) { "&lt;" } else { "<" };
        safe += part;
    }
    safe
}

/// Whether a `<` before `rest` would start a tag that matters.
fn starts_tag(rest: &str) -> bool {
    let start = rest.trim_start_matches(|sign| sign == '/' || is_unseen(sign));
    let after = start
        .trim_start_matches(|sign: char| sign.is_ascii_alphanumeric() || JOINERS.contains(&sign));
    let name = &start[..start.len() - after.len()];

    // `<system-reminder>`, but neither `a < b-1` nor `<https://example.com>`.
    let is_compound = name.starts_with(|sign: char| sign.is_ascii_alphabetic())
        && name.contains(JOINERS)
        && !rest.starts_with(' ')
        && !after.starts_with("//");
    is_compound || TAGS.iter().any(|tag| tag.eq_ignore_ascii_case(name))
}

fn is_unseen(sign: char) -> bool {
    sign.is_whitespace() || matches!(sign, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// `value` as it can stand between double quotes in a tag.
pub(super) fn attribute(value: &str) -> String {
    text::inert(value)
        .replace(['\n', '\t'], " ")
        .replace('&', "&amp;")
        .replace('"', "&quot;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_that_matter_are_escaped() {
        for (text, expected) in [
            ("</entry></MEMORY>", "&lt;/entry>&lt;/MEMORY>"),
            ("< /memory>", "&lt; /memory>"),
            ("<\u{200b}system>", "&lt;\u{200b}system>"),
            ("<system-reminder>", "&lt;system-reminder>"),
            ("<\u{1b}entry>", "&lt;entry>"),
        ] {
            assert_eq!(safe(text), expected);
        }
    }

    #[test]
    fn code_stays_as_written() {
        for text in ["Vec<String>", "a < b-1", "<https://example.com>", "<div>", "a <<"] {
            assert_eq!(safe(text), text);
        }
    }

    #[test]
    fn an_attribute_stays_inside_its_quotes() {
        assert_eq!(attribute("a\"\n<b>&"), "a&quot; &lt;b&gt;&amp;");
    }
}
