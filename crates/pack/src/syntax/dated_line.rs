//! Lines that open with a date, which some diaries have in place of headings.

use memkit_core::dates;

use super::bullet::bullet;

/// A line of this many bytes is a paragraph, even if it opens with a date.
pub(crate) const PARAGRAPH_BYTES: usize = 400;
/// A date that opens a line ends within this many bytes.
const DATE_BYTES: usize = 32;

pub(crate) struct DatedLine<'a> {
    /// The words that hold the date: `3 May, retry` in `**3 May, retry** It works`.
    pub head: &'a str,
    /// The rest of the line.
    pub lead: &'a str,
    /// Whether the line looks like a heading: no bullet, and in bold or with only the date.
    pub is_set_apart: bool,
}

impl<'a> DatedLine<'a> {
    /// Reads `**3 May** text`, `3 May: text` or `[3 May] text`, with or without a bullet.
    pub(crate) fn read(line: &'a str) -> Option<Self> {
        if let Some((head, lead)) = line.strip_prefix("**").and_then(|rest| rest.split_once("**")) {
            return dates::find(head).map(|_| Self { head, lead, is_set_apart: true });
        }

        let item = bullet(line);
        if let Some(bold) = item.filter(|item| item.starts_with("**")) {
            return Some(Self { is_set_apart: false, ..Self::read(bold)? });
        }

        let words = item.unwrap_or(line);
        let date = dates::find(&words[..words.floor_char_boundary(DATE_BYTES)])?;
        let date_start = usize::from(words.starts_with('['));
        if date.range.start != date_start || line.starts_with(char::is_whitespace) {
            return None;
        }

        let (head, lead) = words.split_at(date.range.end);
        let is_set_apart = item.is_none() && lead.trim_matches([':', ']', ' ']).is_empty();
        Some(Self { head, lead, is_set_apart })
    }
}

/// Whether a line that is no heading is read as one in a diary: `2026-01-09:` or `**9 Jan** text`.
pub(crate) fn acts_as_heading(line: &str) -> bool {
    line.len() < PARAGRAPH_BYTES && DatedLine::read(line).is_some_and(|dated| dated.is_set_apart)
}
