//! Reads the value of an `option` such as `due`: a date, or words such as "friday" and "in 2
//! weeks".

use anyhow::Result;
use chrono::{Datelike, Days, NaiveDate, NaiveDateTime, Weekday};
use interim::Dialect;
use memkit_core::dates::{self, Date};
use memkit_core::{Hint, usage};

/// The words of a phrase besides the names of days and months. Each may end in `s`.
const WORDS: [&str; 10] =
    ["next", "this", "today", "tomorrow", "day", "week", "month", "year", "d", "w"];

pub(super) fn day(option: &'static str, words: &str, now: NaiveDateTime) -> Result<NaiveDate> {
    let option = Hint::Option(option);
    let day = match dates::find(words).map(|found| found.date) {
        Some(Date::Day(day)) => Some(day),
        Some(Date::Ambiguous) => usage!("{} {words} could be two dates; {}", option, dates::REMEDY),
        // "1 March" is the next one.
        Some(Date::NoYear { month, day }) => (now.year()..)
            .filter_map(|year| NaiveDate::from_ymd_opt(year, month, day))
            .find(|&day| day >= now.date()),
        // "March 2027" is due from its first day.
        Some(Date::Month { year, month }) => NaiveDate::from_ymd_opt(year, month, 1),
        None => in_words(words, now),
    };
    let Some(day) = day else {
        usage!(
            "{} {words} is not a date; give one like 2027-01-15, friday or \"in 2 weeks\"",
            option
        )
    };
    Ok(day)
}

fn in_words(words: &str, now: NaiveDateTime) -> Option<NaiveDate> {
    // The library knows "2 weeks", but neither "in a week" nor "next week".
    let lower = words.trim().to_lowercase();
    let phrase = lower
        .trim_start_matches("in ")
        .trim_start_matches("on ")
        .replacen("a ", "1 ", 1)
        .replace("next week", "1 week")
        .replace("next month", "1 month");
    if !is_plain(&phrase) {
        return None;
    }

    let day = interim::parse_date_string(&phrase, now.and_utc(), Dialect::Us).ok()?.date_naive();
    // On a Friday, "friday" is the next one.
    let is_weekday = phrase.ends_with("day") && phrase != "today";
    Some(if is_weekday && day <= now.date() { day + Days::new(7) } else { day })
}

/// The library reads any word that starts like a day or a month, such as "monitor", as one, and
/// overflows on a large number. So it gets only short phrases of known words and small numbers.
fn is_plain(phrase: &str) -> bool {
    let mut words = phrase.split(|sign: char| !sign.is_alphabetic());
    let mut numbers = phrase.split(|sign: char| !sign.is_ascii_digit());
    phrase.len() < 20
        && phrase.contains(char::is_alphabetic)
        && words.all(is_known)
        && numbers.all(|digits| digits.len() <= 3)
}

fn is_known(word: &str) -> bool {
    word.is_empty()
        || WORDS.contains(&word.trim_end_matches('s'))
        || word.parse::<Weekday>().is_ok()
        || dates::month_named(word).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// On Wednesday 2026-05-20.
    fn read(words: &str) -> Result<String> {
        Ok(day("due", words, "2026-05-20T10:00:00".parse()?)?.to_string())
    }

    #[test]
    fn dates_and_phrases() {
        for (words, expected) in [
            ("2027-01-15", "2027-01-15"),
            ("1 March", "2027-03-01"),
            ("20 May", "2026-05-20"),
            ("March 2027", "2027-03-01"),
            ("today", "2026-05-20"),
            ("Tomorrow", "2026-05-21"),
            ("on friday", "2026-05-22"),
            ("wednesday", "2026-05-27"),
            ("next week", "2026-05-27"),
            ("in 2 weeks", "2026-06-03"),
            ("in a month", "2026-06-20"),
        ] {
            assert_eq!(read(words).unwrap(), expected, "{words}");
        }
    }

    #[test]
    fn what_is_no_certain_date_is_refused() {
        for words in ["monitor", "03/04/2027", "2027-02-30", "12", "in 99999 years", ""] {
            assert!(read(words).is_err(), "{words}");
        }
    }
}
