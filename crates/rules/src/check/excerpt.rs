//! Quotes the words around a match, with no secret in them.

use std::ops::Range;

use memkit_core::{secrets, text};

/// An excerpt has about this much of the line on each side of the match, in whole words.
const CONTEXT_BYTES: usize = 30;
/// No more of the text is looked at on each side of the match's start. A private key fits in it.
const REACH_BYTES: usize = 8000;
const EXCERPT_UNITS: usize = 160;

pub(super) fn around(text: &str, found: Range<usize>) -> String {
    let start = text.ceil_char_boundary(found.start.saturating_sub(REACH_BYTES));
    let near = &text[start..text.floor_char_boundary(found.start + REACH_BYTES)];
    let found = found.start - start..(found.end - start).min(near.len());

    // A part of a secret isn't recognized as one, so each that is touched is taken whole.
    let mut quoted = with_context(near, found.clone());
    let mut secrets = secrets::find(near);
    secrets.retain(|secret| secret.range.start < quoted.end && quoted.start < secret.range.end);
    if let (Some(first), Some(last)) = (secrets.first(), secrets.last()) {
        let line_start = near[..first.range.start].rfind('\n').map_or(0, |at| at + 1);
        quoted = quoted.start.min(line_start)..quoted.end.max(last.range.end);
    }
    let words = text::one_line(&secrets::mask(&near[quoted]));

    // Text with no spaces may be long, and the match must not be what is cut off.
    let lead = words.find(&near[found]).unwrap_or(0).saturating_sub(EXCERPT_UNITS / 2);
    text::truncate(&words[words.floor_char_boundary(lead)..], EXCERPT_UNITS)
}

/// `found` with a few words on each side, from its own lines.
fn with_context(text: &str, found: Range<usize>) -> Range<usize> {
    let line_start = text[..found.start].rfind('\n').map_or(0, |at| at + 1);
    let line_end = text[found.end..].find('\n').map_or(text.len(), |length| found.end + length);
    let start = text.floor_char_boundary(found.start.saturating_sub(CONTEXT_BYTES)).max(line_start);
    let end = text.ceil_char_boundary(found.end + CONTEXT_BYTES).min(line_end);
    let start = line_start + text[line_start..start].rfind(' ').unwrap_or(0);
    start..text[end..line_end].find(' ').map_or(line_end, |length| end + length)
}
