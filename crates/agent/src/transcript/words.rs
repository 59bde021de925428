//! Strips injected, private and secret text from a message, whichever agent recorded it.

use memkit_core::{private, secrets};

/// The elements that a client or our own hook puts into a message.
const INJECTED: [&str; 4] = ["system-reminder", "system_reminder", "hook_context", "memory"];

/// `text` without what was injected or is marked as private, and with its secrets masked.
pub(crate) fn sanitize(text: &str) -> String {
    let words =
        INJECTED.iter().fold(private::without_parts(text), |words, name| without(words, name));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_private_or_injected_is_left_out() {
        for (text, expected) in
            [("a <private>b</private> c", "a  c"), ("a <memory>b</memory>", "a")]
        {
            assert_eq!(sanitize(text), expected, "{text}");
        }
    }
}
