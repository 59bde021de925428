//! Dates that are spelled in digits alone, such as `2026-01-09` and `9.1.2026`.

use super::date::{Date, Reading};
use super::token::Token;

/// What stands after the first number of a date.
#[derive(Clone, Copy, PartialEq)]
enum Separator {
    /// `2026-01-09`
    Hyphen,
    /// `2026–01–09`
    EnDash,
    /// `2026/1/9`
    Slash,
    /// `09.01.2026`
    Dot,
    /// `2026_01_09`
    Underscore,
    /// `2026年1月9日` and `2026년 1월 9일`
    YearSign,
    /// `1月9日` and `1월 9일`
    MonthSign,
}

impl Separator {
    /// Spaces may follow the separator, as in `9. 1. 2026`.
    fn after(token: &Token) -> Option<Self> {
        match token.gap.trim_end() {
            "-" => Some(Self::Hyphen),
            "–" => Some(Self::EnDash),
            "/" => Some(Self::Slash),
            "." => Some(Self::Dot),
            "_" => Some(Self::Underscore),
            "年" | "년" => Some(Self::YearSign),
            "月" | "월" => Some(Self::MonthSign),
            _ => None,
        }
    }
}

/// The date that `tokens` start with.
pub(super) fn read(tokens: &[Token]) -> Option<Reading> {
    let first = tokens.first()?;
    let number = first.number?;
    if first.text.len() == 8 && first.text.starts_with("20") {
        return Some(Reading { date: compact(number)?, tokens: 1 });
    }

    let second = tokens.get(1)?;
    let separator = Separator::after(first)?;
    if let Some(third) = tokens.get(2)
        && third.number.is_some()
        && has_third_part(first, second)
    {
        let date = match first.year() {
            // `2026-01-09`: after a year, the month always comes before the day.
            Some(year) => Date::day(year, second.short_number()?, third.short_number()?)?,
            None => year_last(first, second, third, separator)?,
        };
        return Some(Reading { date, tokens: 3 });
    }

    let date = match first.year() {
        Some(year) => year_and_month(year, second, separator)?,
        None => month_and_day(first, second, separator)?,
    };
    Some(Reading { date, tokens: 2 })
}

/// Reads a date with no separators: `20260109`.
fn compact(number: u32) -> Option<Date> {
    Date::day(number as i32 / 10_000, number / 100 % 100, number % 100)
}

/// Whether a number after `second` is part of the same date. The separator must repeat, as in
/// `2026-01-09` but not `2026-01/09`, or be the sign for a month, as in `2026年1月9日`.
fn has_third_part(first: &Token, second: &Token) -> bool {
    second.gap.trim_end() == first.gap.trim_end() || second.gap.starts_with(['月', '월'])
}

/// `13/04/2026` and `04/13/2026`, each of which can be read in only one way, and `03/04/2026`,
/// which is ambiguous.
fn year_last(first: &Token, second: &Token, third: &Token, separator: Separator) -> Option<Date> {
    // `09.01.26` and `1/13/26` end in a year, but the version `1.2.26` does not.
    let is_padded = first.has_two_digits() && second.has_two_digits();
    let year = if third.has_two_digits() && (is_padded || separator == Separator::Slash) {
        third.short_year()?
    } else {
        third.year()?
    };

    let day_first = Date::day(year, second.short_number()?, first.short_number()?);
    if separator == Separator::Dot {
        // `03.04.2026`: wherever dates are written with dots, the day comes first.
        return day_first;
    }

    let month_first = Date::day(year, first.short_number()?, second.short_number()?);
    match (day_first, month_first) {
        (Some(one), Some(other)) if one != other => Some(Date::Ambiguous),
        _ => day_first.or(month_first),
    }
}

/// `2026-01` and `2026年1月`, but not `2026-1`, nor the version `2026.01`.
fn year_and_month(year: i32, month: &Token, separator: Separator) -> Option<Date> {
    let is_month = match separator {
        Separator::Hyphen | Separator::Slash | Separator::Underscore => month.has_two_digits(),
        Separator::EnDash | Separator::YearSign | Separator::MonthSign => true,
        Separator::Dot => false,
    };
    if !is_month {
        return None;
    }
    Date::month(year, month.short_number()?)
}

/// `01-09` and `1月9日`, but not the range `1-9`, nor the fraction `01/09`.
fn month_and_day(month: &Token, day: &Token, separator: Separator) -> Option<Date> {
    let is_padded = month.has_two_digits() && day.has_two_digits() && month.gap == "-";
    if !is_padded && separator != Separator::MonthSign {
        return None;
    }
    Date::no_year(month.number?, day.short_number()?)
}
