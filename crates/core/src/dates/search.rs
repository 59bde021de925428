//! Walks through a text, trying each spelling of a date at each token.

use super::date::Found;
use super::token::{self, Token};
use super::{digits, words};

/// The first date in `text`.
pub fn find(text: &str) -> Option<Found> {
    all(text).next()
}

/// Every date in `text`, in order.
pub fn all(text: &str) -> impl Iterator<Item = Found> {
    // Every date has a digit, and most lines have none.
    let has_digit = text.bytes().any(|byte| byte.is_ascii_digit());
    let tokens = if has_digit { token::split(text) } else { Vec::new() };
    let mut next = 0;
    std::iter::from_fn(move || {
        while next < tokens.len() {
            let (before, rest) = tokens.split_at(next);
            if !before.last().is_some_and(binds_next)
                && let Some(reading) = digits::read(rest).or_else(|| words::read(rest))
            {
                next += reading.tokens;
                let range = rest[0].start..rest[reading.tokens - 1].end();
                return Some(Found { date: reading.date, range });
            }
            next += 1;
        }
        None
    })
}

/// Whether what follows `token` is the tail of a version or a time, and so starts no date: the
/// `10.12.2026` of `1.10.12.2026`, or the `05-06` of `14:05-06`.
fn binds_next(token: &Token) -> bool {
    token.number.is_some() && matches!(token.gap, "." | ":" | "-" | "/")
}
