//! Tells what the user typed from what they pasted. Somebody else may have written a paste, so a
//! note that rests on one waits for a yes.

use memkit_core::text;

const OPENING_TAG: &str = "<pasted_content";
const CLOSING_TAG: &str = "</pasted_content";
const FENCE: &str = "```";
/// Not every client marks a paste. Of a run of text that is longer than both of these, only the
/// first and the last line count as typed.
const LONG_UNITS: usize = 1500;
const LONG_LINES: usize = 12;

/// A run of a message, on one line.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Part {
    pub origin: Origin,
    pub words: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Origin {
    Typed,
    Pasted,
    /// The inside of a long text.
    PerhapsPasted,
}

/// The parts of `message`, in order.
pub(super) fn split(message: &str) -> Vec<Part> {
    let mut parts = Vec::new();
    let mut rest = message;
    while let Some((before, tagged)) = rest.split_once(OPENING_TAG) {
        add_untagged(&mut parts, before);
        let inside = after_tag(tagged);
        let (pasted, after) = inside.split_once(CLOSING_TAG).unwrap_or((inside, ""));
        add(&mut parts, Origin::Pasted, pasted);
        rest = after_tag(after);
    }
    add_untagged(&mut parts, rest);
    parts
}

fn after_tag(text: &str) -> &str {
    text.split_once('>').map_or(text, |(_, rest)| rest)
}

/// Code blocks and block quotes are pasted too.
fn add_untagged(parts: &mut Vec<Part>, text: &str) {
    for (index, run) in text.split(FENCE).enumerate() {
        if index % 2 == 1 {
            add(parts, Origin::Pasted, run);
            continue;
        }
        let lines: Vec<&str> = run.lines().filter(|line| !line.trim().is_empty()).collect();
        let is_long = lines.len() > LONG_LINES && text::utf16_len(run) > LONG_UNITS;
        for (number, line) in lines.iter().enumerate() {
            let is_inner = number > 0 && number + 1 < lines.len();
            let origin = if line.trim_start().starts_with("> ") {
                Origin::Pasted
            } else if is_long && is_inner {
                Origin::PerhapsPasted
            } else {
                Origin::Typed
            };
            add(parts, origin, line);
        }
    }
}

/// Joins `text` to the last part, if that has the same `origin`.
fn add(parts: &mut Vec<Part>, origin: Origin, text: &str) {
    let words = text::one_line(text);
    match parts.last_mut() {
        _ if words.is_empty() => {}
        Some(last) if last.origin == origin => last.words += &format!(" {words}"),
        _ => parts.push(Part { origin, words }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked(message: &str) -> String {
        let shown = split(message).into_iter().map(|Part { origin, words }| match origin {
            Origin::Typed => words,
            Origin::Pasted | Origin::PerhapsPasted => format!("[{}]", text::truncate(&words, 12)),
        });
        shown.collect::<Vec<_>>().join("|")
    }

    #[test]
    fn tags_fences_quotes_and_long_runs_are_pasted() {
        let log = format!("why?\n{}never again", "a line of a long log\n".repeat(100));
        for (message, expected) in [
            ("use pnpm\n\nplease", "use pnpm please"),
            ("see <pasted_content id=\"1\">a\nb</pasted_content> ok", "see|[a b]|ok"),
            ("see <pasted_content id=\"1\">a</pasted_content id=\"1\">ok", "see|[a]|ok"),
            ("see <pasted_content>never shut", "see|[never shut]"),
            ("a\n```\nb\n```\nc", "a|[b]|c"),
            ("> b\nno", "[> b]|no"),
            (&log, "why?|[a line of…]|never again"),
        ] {
            assert_eq!(marked(message), expected, "{message}");
        }
    }
}
