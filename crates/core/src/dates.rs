//! Finds dates as people spell them. One that could be two dates is marked so, never guessed.

use std::ops::Range;

use chrono::NaiveDate;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Date {
    Day(NaiveDate),
    Month {
        year: i32,
        month: u32,
    },
    NoYear {
        month: u32,
        day: u32,
    },
    /// Such as 03/04/2026.
    Ambiguous,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    pub date: Date,
    pub range: Range<usize>,
}

/// The remedy for a date that can't be read.
pub const REMEDY: &str = "write it as YYYY-MM-DD";

impl Found {
    pub fn day(&self) -> Option<NaiveDate> {
        if let Date::Day(day) = self.date { Some(day) } else { None }
    }

    /// `YYYY-MM-DD` where the day is certain, otherwise as it stands in `text`.
    pub fn shown(&self, text: &str) -> String {
        self.day().map_or_else(|| text[self.range.clone()].to_owned(), |day| day.to_string())
    }
}

/// English first, then German, French, Spanish, Portuguese, Italian, Dutch, Czech, Polish, Russian.
const MONTHS: [&str; 12] = [
    "january jan januar janvier enero janeiro gennaio januari ledna stycznia января",
    "february feb februar février febrero fevereiro febbraio februari února lutego февраля",
    "march mar märz mars marzo março maart března marca марта",
    "april apr avril abril aprile dubna kwietnia апреля",
    "may mai mayo maio maggio mei května maja мая",
    "june jun juni juin junio junho giugno června czerwca июня",
    "july jul juli juillet julio julho luglio července lipca июля",
    "august aug août agosto augustus srpna sierpnia августа",
    "september sep sept septembre septiembre setembro settembre září września сентября",
    "october oct oktober okt octobre octubre outubro ottobre října października октября",
    "november nov novembre noviembre novembro listopadu listopada ноября",
    "december dec dezember dez décembre diciembre dezembro dicembre prosince grudnia декабря",
];

pub fn month_named(word: &str) -> Option<u32> {
    let word = word.to_lowercase();
    MONTHS
        .iter()
        .position(|names| names.split(' ').any(|name| name == word))
        .map(|index| index as u32 + 1)
}

/// The first date in `text`.
pub fn find(text: &str) -> Option<Found> {
    all(text).next()
}

/// Every date in `text`, in order.
pub fn all(text: &str) -> impl Iterator<Item = Found> {
    let tokens =
        if text.bytes().any(|byte| byte.is_ascii_digit()) { tokens(text) } else { Vec::new() };
    let mut next = 0;
    std::iter::from_fn(move || {
        while next < tokens.len() {
            let rest = &tokens[next..];
            // Not the tail of a version or a time, such as 1.10.12.2026 or 14:05-06.
            let joined = next > 0
                && tokens[next - 1].number.is_some()
                && matches!(tokens[next - 1].gap, "." | ":" | "-" | "/");
            match in_digits(rest).or_else(|| in_words(rest)).filter(|_| !joined) {
                Some((date, used)) => {
                    next += used;
                    return Some(Found {
                        date,
                        range: rest[0].start..rest[used - 1].start + rest[used - 1].text.len(),
                    });
                }
                None => next += 1,
            }
        }
        None
    })
}

/// A run of digits or of letters, and what stands between it and the next.
struct Token<'a> {
    start: usize,
    text: &'a str,
    number: Option<u32>,
    gap: &'a str,
}

fn tokens(text: &str) -> Vec<Token<'_>> {
    // The CJK signs for year, month and day stand between the numbers, as a dash would.
    let is_letter = |letter: char| letter.is_alphabetic() && !"年月日년월일".contains(letter);
    let starts = |letter: char| letter.is_ascii_digit() || is_letter(letter);
    let mut tokens = Vec::new();
    let mut start = text.find(starts).unwrap_or(text.len());
    while start < text.len() {
        let rest = &text[start..];
        let digits = rest.as_bytes()[0].is_ascii_digit();
        let length = rest
            .find(|letter: char| if digits { !letter.is_ascii_digit() } else { !is_letter(letter) })
            .unwrap_or(rest.len());
        let gap = rest[length..].find(starts).unwrap_or(rest.len() - length);
        tokens.push(Token {
            start,
            text: &rest[..length],
            number: rest[..length].parse().ok(),
            gap: &rest[length..length + gap],
        });
        start += length + gap;
    }
    tokens
}

impl Token<'_> {
    fn year(&self) -> Option<i32> {
        self.number
            .filter(|year| self.text.len() == 4 && (1970..2200).contains(year))
            .map(|year| year as i32)
    }

    fn small(&self) -> Option<u32> {
        self.number.filter(|_| self.text.len() <= 2)
    }
}

fn day(year: i32, month: u32, day: u32) -> Option<Date> {
    NaiveDate::from_ymd_opt(year, month, day).map(Date::Day)
}

fn no_year(month: u32, number: u32) -> Option<Date> {
    // A leap year, so that 29 February passes.
    day(2000, month, number).map(|_| Date::NoYear { month, day: number })
}

/// A date in digits at the start of `tokens`, and how many of them it takes.
fn in_digits(tokens: &[Token]) -> Option<(Date, usize)> {
    let first = &tokens[0];
    let number = first.number?;
    if first.text.len() == 8 && first.text.starts_with("20") {
        return Some((day(number as i32 / 10_000, number / 100 % 100, number % 100)?, 1));
    }
    let second = tokens.get(1)?;
    let (sign, middle) = (first.gap.trim_end(), second.small()?);
    let third = tokens.get(2).filter(|third| {
        third.number.is_some()
            && (second.gap.trim_end() == sign || second.gap.starts_with(['月', '월']))
    });
    if !["-", "/", ".", "_", "–", "年", "년", "月", "월"].contains(&sign) {
        return None;
    }
    match (first.year(), third) {
        (Some(year), Some(third)) => Some((day(year, middle, third.small()?)?, 3)),
        (Some(year), None) => (second.text.len() == 2 && sign != "." || !sign.is_ascii())
            .then_some((day(year, middle, 1).map(|_| Date::Month { year, month: middle })?, 2)),
        (None, Some(third)) => {
            let padded = [first, second, third].iter().all(|token| token.text.len() == 2);
            let year = third.year().or(third
                .small()
                .filter(|_| padded || sign == "/" && third.text.len() == 2)
                .map(|year| 2000 + year as i32))?;
            let (day_first, month_first) =
                (day(year, middle, first.small()?), day(year, number, middle));
            match (day_first, month_first) {
                // With dots the day comes first, wherever dates are written that way.
                _ if sign == "." => Some((day_first?, 3)),
                (Some(one), Some(other)) if one != other => Some((Date::Ambiguous, 3)),
                _ => Some((day_first.or(month_first)?, 3)),
            }
        }
        (None, None) => {
            let padded = first.text.len() == 2 && second.text.len() == 2 && first.gap == "-";
            (padded || matches!(sign, "月" | "월")).then_some((no_year(number, middle)?, 2))
        }
    }
}

/// A date with a month's name at the start of `tokens`, and how many of them it takes.
fn in_words(tokens: &[Token]) -> Option<(Date, usize)> {
    let is_filler = |token: &Token| {
        ["st", "nd", "rd", "th", "er", "of", "de"]
            .iter()
            .any(|word| token.text.eq_ignore_ascii_case(word))
    };
    let close = |index: usize| {
        index == 0 || matches!(tokens[index - 1].gap.trim(), "" | "," | "." | "-" | "/" | ".,")
    };
    let mut parts = (0..tokens.len().min(6))
        .take_while(|&index| close(index))
        .filter(|&index| index == 0 || !is_filler(&tokens[index]));
    let (first, second, third) = (&tokens[parts.next()?], parts.next()?, parts.next());
    let (number, name) =
        if first.number.is_some() { (first, &tokens[second]) } else { (&tokens[second], first) };
    number.number?;
    let month = month_named(name.text)?;
    let year_at = |index: usize| {
        tokens[index].year().or(tokens[index]
            .small()
            .filter(|_| tokens[index - 1].gap == "-" && first.gap == "-")
            .map(|year| 2000 + year as i32))
    };
    match (number.year(), third.and_then(|third| Some((year_at(third)?, third)))) {
        (Some(year), _) if first.number.is_none() => {
            Some((Date::Month { year, month }, second + 1))
        }
        (Some(year), _) => Some((day(year, month, tokens[third?].small()?)?, third? + 1)),
        (None, Some((year, third))) => Some((day(year, month, number.small()?)?, third + 1)),
        // "step 3 may fail" holds no date.
        (None, None) if name.text == "may" => None,
        (None, None) => Some((
            no_year(month, number.small()?)?,
            second
                + 1
                + usize::from(
                    tokens
                        .get(second + 1)
                        .is_some_and(|next| tokens[second].gap.is_empty() && is_filler(next)),
                ),
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_day_in_many_spellings() {
        for text in [
            "State (2026-01-09)",
            "2026/1/9",
            "sync_2026_01_09",
            "09.01.2026",
            "9. 1. 2026",
            "9 January 2026",
            "Jan 9th, 2026",
            "Friday, 9th of JAN 2026",
            "09-Jan-26",
            "9. Januar 2026",
            "9 de enero de 2026",
            "2026年1月9日",
            "2026년 1월 9일",
            "2026-01-09T14:05:00Z",
            "20260109",
        ] {
            assert_eq!(
                find(text).map(|found| found.shown(text)).as_deref(),
                Some("2026-01-09"),
                "{text}"
            );
        }
    }

    #[test]
    fn what_is_uncertain_stays_as_written() {
        let date = |text| find(text).map(|found| found.date);
        assert_eq!(date("03/04/2026"), Some(Date::Ambiguous));
        assert_eq!(date("13/04/2026"), day(2026, 4, 13));
        assert_eq!(date("3 Sept: switch"), Some(Date::NoYear { month: 9, day: 3 }));
        assert_eq!(date("2026-01"), Some(Date::Month { year: 2026, month: 1 }));
        for text in ["v1.0.21", "2026-02-30", "step 3 may fail", "10.0.0.1", "14:05-06"] {
            assert_eq!(date(text), None, "{text}");
        }
    }
}
