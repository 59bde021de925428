//! Strips injected, private and secret text from a message, whichever agent recorded it.

use memkit_core::secrets;

/// The elements that a client or our own hook puts into a message.
const INJECTED: [&str; 4] = ["system-reminder", "system_reminder", "hook_context", "memory"];
const PRIVATE: &str = "<private>";
const END_OF_PRIVATE: &str = "</private>";

/// `text` without what was injected or is marked as private, and with its secrets masked.
pub(crate) fn sanitize(text: &str) -> String {
    let words = INJECTED.iter().fold(without_private(text), |words, name| without(words, name));
    secrets::mask(words.trim()).into_owned()
}

/// `text` without its elements called `name`.
pub(crate) fn without(mut text: String, name: &str) -> String {
    let (open, close) = (format!("<{name}>"), format!("</{name}>"));
    while let Some(start) = text.find(&open)
        && let Some(length) = text[start..].find(&close)
    {
        text.replace_range(start..start + length + close.len(), "");
    }
    text
}

/// `text` without its `<private>` elements, which may be nested and in any letter case. An
/// unmatched tag hides everything up to the end of the text, or back to its start.
fn without_private(text: &str) -> String {
    let mut public = String::new();
    let (mut depth, mut from) = (0usize, 0);
    for (at, _) in text.match_indices('<') {
        let is_at = |mark: &str| {
            text.get(at..at + mark.len()).is_some_and(|found| found.eq_ignore_ascii_case(mark))
        };
        if is_at(PRIVATE) {
            public += if depth == 0 { &text[from..at] } else { "" };
            depth += 1;
        } else if is_at(END_OF_PRIVATE) {
            if depth == 0 {
                public.clear();
            }
            depth = depth.saturating_sub(1);
            from = at + END_OF_PRIVATE.len();
        }
    }
    if depth == 0 { public + &text[from..] } else { public }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_private_or_injected_is_left_out() {
        for (text, expected) in [
            ("a <private>b</private> c", "a  c"),
            ("a <PRIVATE>b\nb</Private> c <private>d</private>", "a  c"),
            ("a <private>b <private>c</private> d</private> e", "a  e"),
            ("a <private>never closed", "a"),
            ("opened earlier</private> a", "a"),
            ("é < b <privately> c", "é < b <privately> c"),
            ("a <memory>b</memory>", "a"),
        ] {
            assert_eq!(sanitize(text), expected, "{text}");
        }
    }
}
