//! Brings the many ways to encode a letter down to one.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// Joins accents to their letters, and replaces compatibility forms: `ＡＰＩ` gives `API`.
pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || text.chars().all(is_plain) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.nfkc().collect())
}

/// Whether `letter` is common in English text and known to need no normalizing, which is slow.
fn is_plain(letter: char) -> bool {
    letter.is_ascii() || matches!(letter, '—' | '–' | '→' | '’' | '“' | '”')
}
