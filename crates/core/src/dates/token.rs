//! Cuts a text into the runs of digits and of letters that dates are made of.

use std::ops::Range;

/// Four digits outside this range are some other number, such as the port `8080`.
const YEARS: Range<u32> = 1970..2200;
/// The Chinese, Japanese and Korean signs for year, month and day. They stand between the numbers
/// as a dash would: `2026年1月9日`.
const CJK_UNITS: &str = "年月日년월일";

/// A run of digits or of letters. `Jan 9th` has three: `Jan`, `9` and `th`.
pub(super) struct Token<'a> {
    /// The byte offset in the text.
    pub start: usize,
    pub text: &'a str,
    /// The value, if the token is a number that fits.
    pub number: Option<u32>,
    /// The text between this token and the next.
    pub gap: &'a str,
}

impl Token<'_> {
    pub(super) fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// A year in four digits: `2026`.
    pub(super) fn year(&self) -> Option<i32> {
        let number = self.number?;
        (self.text.len() == 4 && YEARS.contains(&number)).then_some(number as i32)
    }

    /// The year that a short number would stand for: `26` gives 2026.
    pub(super) fn short_year(&self) -> Option<i32> {
        Some(2000 + self.short_number()? as i32)
    }

    /// One digit or two, as a day or a month has: `9` or `09`.
    pub(super) fn short_number(&self) -> Option<u32> {
        if self.text.len() <= 2 { self.number } else { None }
    }

    /// `09` has two digits, and `9` does not.
    pub(super) fn has_two_digits(&self) -> bool {
        self.number.is_some() && self.text.len() == 2
    }
}

pub(super) fn split(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut start = gap_length(text);
    while start < text.len() {
        let rest = &text[start..];
        let (run, after) = rest.split_at(run_length(rest));
        let gap = &after[..gap_length(after)];

        tokens.push(Token { start, text: run, number: run.parse().ok(), gap });
        start += run.len() + gap.len();
    }
    tokens
}

/// The length of the digits, or else of the letters, that `text` starts with.
fn run_length(text: &str) -> usize {
    let after = if text.starts_with(is_digit) {
        text.trim_start_matches(is_digit)
    } else {
        text.trim_start_matches(is_letter)
    };
    text.len() - after.len()
}

/// The length of what stands before the first token of `text`.
fn gap_length(text: &str) -> usize {
    text.find(|c| is_digit(c) || is_letter(c)).unwrap_or(text.len())
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

fn is_letter(c: char) -> bool {
    c.is_alphabetic() && !CJK_UNITS.contains(c)
}
