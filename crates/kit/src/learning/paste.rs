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
pub(super) enum Part {
    Typed(String),
    Pasted(String),
}

/// The parts of `message`, in order.
pub(super) fn split(message: &str) -> Vec<Part> {
    let mut parts = Vec::new();
    let mut rest = message;
    while let Some((before, tagged)) = rest.split_once(OPENING_TAG) {
        add_untagged(&mut parts, before);
        let inside = after_tag(tagged);
        let (pasted, after) = inside.split_once(CLOSING_TAG).unwrap_or((inside, ""));
        add(&mut parts, Part::Pasted(text::one_line(pasted)));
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
            add(parts, Part::Pasted(text::one_line(run)));
            continue;
        }
        let lines: Vec<&str> = run.lines().filter(|line| !line.trim().is_empty()).collect();
        let is_long = lines.len() > LONG_LINES && text::utf16_len(run) > LONG_UNITS;
        for (number, line) in lines.iter().enumerate() {
            let is_inner = number > 0 && number + 1 < lines.len();
            let is_pasted = is_long && is_inner || line.trim_start().starts_with("> ");
            let words = text::one_line(line);
            add(parts, if is_pasted { Part::Pasted(words) } else { Part::Typed(words) });
        }
    }
}

/// Joins `part` to the last one, if that is of its kind.
fn add(parts: &mut Vec<Part>, part: Part) {
    match (parts.last_mut(), &part) {
        (_, Part::Typed(words) | Part::Pasted(words)) if words.is_empty() => {}
        (Some(Part::Typed(last)), Part::Typed(words))
        | (Some(Part::Pasted(last)), Part::Pasted(words)) => {
            last.push(' ');
            last.push_str(words);
        }
        _ => parts.push(part),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked(message: &str) -> String {
        let shown = split(message).into_iter().map(|part| match part {
            Part::Typed(words) => words,
            Part::Pasted(words) => format!("[{}]", text::truncate(&words, 12)),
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
