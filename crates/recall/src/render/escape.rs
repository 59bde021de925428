//! Keeps users' text from being read as our markup, or as the client's.

use memkit_core::text;

/// Tags with a meaning to us or to a client.
const TAGS: [&str; 8] =
    ["memory", "entry", "system", "assistant", "human", "thinking", "invoke", "parameter"];
/// Prefixes of the clients' other tags, with `-` for `_` and `:`.
const TAG_PREFIXES: [&str; 22] = [
    "system-",
    "function-",
    "antml",
    "tool-",
    "command-",
    "local-command",
    "bash-",
    "ide-",
    "task-notification",
    "user-prompt",
    "user-memory",
    "user-instructions",
    "user-message",
    "session-",
    "hook-",
    "persisted-output",
    "teammate-",
    "new-diagnostics",
    "environment-",
    "memory-",
    "mcp-",
    "automated-",
];
/// What people put in angle brackets to mean "fill this in", though it starts like one of those.
const PLACEHOLDERS: [&str; 4] = ["function-name", "session-id", "tool-name", "hook-name"];

/// `text` with nothing that could open or close a tag that matters. `Vec<String>` stays as it is.
pub(crate) fn safe(text: &str) -> String {
    let plain = text::strip_controls(text);
    let mut parts = plain.split('<');
    let mut safe = parts.next().unwrap_or("").to_owned();
    for part in parts {
        safe += if starts_tag(&safe, part) { "&lt;" } else { "<" };
        safe += part;
    }
    safe
}

/// Whether a `<` between `before` and `rest` would open or close a tag that matters.
fn starts_tag(before: &str, rest: &str) -> bool {
    let start = rest.trim_start_matches(|ch| ch == '/' || is_invisible(ch));
    let after =
        start.trim_start_matches(|ch: char| ch.is_ascii_alphanumeric() || "-_:".contains(ch));
    let written = &start[..start.len() - after.len()];
    let name = written.to_ascii_lowercase().replace(['_', ':'], "-");
    let matters = TAGS.contains(&name.as_str())
        || TAG_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
            && !PLACEHOLDERS.contains(&name.as_str());
    let lead = &rest[..rest.len() - start.len()];
    if !matters || lead.contains('/') {
        return matters;
    }

    // Neither `Vec<Entry>` nor `n < memory` nor `i<entry.len()` is a tag.
    let is_type =
        before.ends_with(char::is_alphanumeric) && written.starts_with(char::is_uppercase);
    let is_comparison =
        lead.contains(' ') && !after.trim_start().starts_with('>') && !after.contains("=\"");
    let name_ends =
        after.is_empty() || after.starts_with(|ch| matches!(ch, '>' | '/') || is_invisible(ch));
    name_ends && !is_comparison && (!is_type || written.contains('-')) && !written.contains("::")
}

fn is_invisible(ch: char) -> bool {
    ch.is_whitespace() || matches!(ch, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// `value` as it can stand between double quotes in a tag.
pub(super) fn attribute(value: &str) -> String {
    text::strip_controls(value)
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
        for text in [
            "Vec<String>",
            "a < b-1",
            "<https://example.com>",
            "<div>",
            "a <<",
            "Vec<std::path::PathBuf>",
            "n < result",
            "used < memory && ok",
            "i<entry.len()",
            "Option<Entry>",
            "Result<User, Error>",
            "ssh <user>@<host-name>",
            "<my-button>",
            "<summary>",
            "<session_id>",
        ] {
            assert_eq!(safe(text), text);
        }
    }

    #[test]
    fn an_attribute_stays_inside_its_quotes() {
        assert_eq!(attribute("a\"\n<b>&"), "a&quot; &lt;b&gt;&amp;");
    }
}
