//! What an index line says of its note becomes a part of that note's summary.

use memkit_core::{Entry, text};

/// How long a hint that we write may be.
pub const HINT_UNITS: usize = 160;

/// Adds an index line's hint, as it is written there, to a summary that doesn't say it already.
/// `Use pnpm` and the hint `not npm` give `Use pnpm — not npm`.
pub fn add_hint(entry: &mut Entry, hint: &str) {
    // Backslashes are Markdown's escapes.
    let hint = hint.replace('\\', "");
    if text::spaced_words(&entry.summary).contains(text::spaced_words(&hint).trim()) {
        return;
    }

    if !entry.summary.is_empty() {
        entry.summary.push_str(" — ");
    }
    entry.summary.push_str(&hint);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hint_is_added_unless_the_summary_says_it() {
        for (summary, hint, expected) in [
            ("", "not npm", "not npm"),
            ("Use pnpm", "not npm", "Use pnpm — not npm"),
            ("Use pnpm, not npm", "Not npm.", "Use pnpm, not npm"),
            ("Use pnpm", "", "Use pnpm"),
            ("", r"see \[1\]", "see [1]"),
        ] {
            let mut entry = Entry { summary: summary.into(), ..Entry::default() };
            add_hint(&mut entry, hint);
            assert_eq!(entry.summary, expected);
        }
    }
}
