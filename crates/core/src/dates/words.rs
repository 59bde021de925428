//! Dates that name their month, such as `9 January 2026` and `Jan 9th`.

use super::date::{Date, Reading};
use super::months::month_named;
use super::token::Token;

/// Words that stand inside a date and add nothing: `9th of January`, `1er mai`, `9 de enero`.
const FILLERS: [&str; 7] = ["st", "nd", "rd", "th", "er", "of", "de"];
/// What may stand between the parts of a date, besides spaces: `Jan. 9, 2026`, `09-Jan-26`.
const SEPARATORS: [&str; 6] = ["", ",", ".", "-", "/", ".,"];
/// The most tokens in a date, fillers included, as in `9th of January of 2026`.
const MAX_TOKENS: usize = 6;

/// The date that `tokens` start with. Its first two parts are a month and a number, in any order.
pub(super) fn read(tokens: &[Token]) -> Option<Reading> {
    let mut parts = later_parts(tokens);
    let second = parts.next()?;
    let third = parts.next();

    let starts_with_number = tokens[0].number.is_some();
    let number = if starts_with_number { &tokens[0] } else { &tokens[second] };
    let name = if starts_with_number { &tokens[second] } else { &tokens[0] };
    // Looking the name up is the slow step, and most neighbours are two words.
    number.number?;
    let month = month_named(name.text)?;

    if let Some(year) = number.year() {
        if !starts_with_number {
            // `January 2026`
            return Some(Reading { date: Date::Month { year, month }, tokens: second + 1 });
        }
        // `2026 Jan 9`
        let third = third?;
        let date = Date::day(year, month, tokens[third].short_number()?)?;
        return Some(Reading { date, tokens: third + 1 });
    }

    let day = number.short_number()?;
    if let Some(third) = third
        && let Some(year) = closing_year(tokens, third)
    {
        // `9 January 2026` and `Jan 9th, 2026`
        return Some(Reading { date: Date::day(year, month, day)?, tokens: third + 1 });
    }

    // `3 May` and `Sept 3rd` are dates, but `step 3 may fail` holds none.
    if name.text == "may" {
        return None;
    }
    let last = if has_suffix(tokens, second) { second + 1 } else { second };
    Some(Reading { date: Date::no_year(month, day)?, tokens: last + 1 })
}

/// The indexes of the tokens that may be parts of one date with the first. Fillers are skipped, and
/// any other sign ends the date, such as the colon in `3 Sept: 2000 rows`.
fn later_parts(tokens: &[Token]) -> impl Iterator<Item = usize> {
    (1..tokens.len().min(MAX_TOKENS))
        .take_while(|&index| SEPARATORS.contains(&tokens[index - 1].gap.trim()))
        .filter(|&index| !is_filler(&tokens[index]))
}

/// The year at `index`. It may be short only between hyphens: `09-Jan-26`, but not `9 Jan 26`.
fn closing_year(tokens: &[Token], index: usize) -> Option<i32> {
    let token = &tokens[index];
    if tokens[0].gap == "-" && tokens[index - 1].gap == "-" {
        return token.year().or(token.short_year());
    }
    token.year()
}

/// Whether a filler is attached to the token at `index`, as `rd` is in `3rd`.
fn has_suffix(tokens: &[Token], index: usize) -> bool {
    tokens[index].gap.is_empty() && tokens.get(index + 1).is_some_and(is_filler)
}

fn is_filler(token: &Token) -> bool {
    FILLERS.iter().any(|filler| token.text.eq_ignore_ascii_case(filler))
}
