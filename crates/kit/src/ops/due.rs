//! Reads the value of an `option` such as `due`: a date, or words such as "friday" and "in 2
//! weeks".

use anyhow::Result;
use chrono::{Datelike, Days, Months, NaiveDate, NaiveDateTime, NaiveTime, Weekday};

use memkit_core::dates::{self, Date, Relative, Unit};
use memkit_core::{Hint, usage};

pub(super) fn day(option: &'static str, words: &str, now: NaiveDateTime) -> Result<NaiveDate> {
    let option = Hint::Option(option);
    let day = match dates::find(words).map(|found| found.date) {
        Some(Date::Day(day)) => Some(day),
        Some(Date::Ambiguous) => usage!("{} {words} could be two dates; {}", option, dates::REMEDY),
        // "1 March" is the next one.
        Some(Date::NoYear { month, day }) => next_such_day(month, day, now.date()),
        // "March 2027" is due from its first day.
        Some(Date::Month { year, month }) => NaiveDate::from_ymd_opt(year, month, 1),
        None => in_words(words, now.date()),
    };
    let Some(day) = day else {
        usage!(
            "{} {words} is not a date; give one like 2027-01-15, friday or \"in 2 weeks\"",
            option
        )
    };
    Ok(day)
}

fn next_such_day(month: u32, day: u32, today: NaiveDate) -> Option<NaiveDate> {
    let mut days = (today.year()..).filter_map(|year| NaiveDate::from_ymd_opt(year, month, day));
    days.find(|&day| day >= today)
}

/// The value can only be a day, so `in` and `on` may be left out, and `2w` or `fri` will do.
fn in_words(phrase: &str, today: NaiveDate) -> Option<NaiveDate> {
    let phrase = phrase.trim().to_lowercase();
    // A time of day changes nothing: `friday 17:00`.
    let is_time = |word: &str| NaiveTime::parse_from_str(word, "%H:%M").is_ok();
    let phrase =
        phrase.rsplit_once(' ').filter(|(_, last)| is_time(last)).map_or(&*phrase, |(day, _)| day);
    let phrase = phrase.trim_start_matches("in ").trim_start_matches("on ");
    let name = phrase.trim_start_matches("next ").trim_start_matches("this ");
    if let Ok(weekday) = name.parse() {
        return Some(next_weekday(weekday, today));
    }
    if let Some(month) = dates::month_named(name) {
        return next_such_day(month, 1, today);
    }

    let (digits, rest) = phrase.split_at(phrase.find(|c: char| !c.is_ascii_digit())?);
    let words: Vec<&str> =
        ["in", digits].into_iter().chain(rest.split(' ')).filter(|word| !word.is_empty()).collect();
    let whole =
        |words: &[&str]| Relative::at_start(words).filter(|(_, length)| *length == words.len());
    match whole(&words).or_else(|| whole(&words[1..]))?.0 {
        Relative::Offset(count, unit) | Relative::Period(count @ 1, unit) => {
            let count = u32::try_from(count).ok().filter(|count| *count < 1000)?;
            Some(match unit {
                Unit::Day => today + Days::new(count.into()),
                Unit::Week => today + Days::new((count * 7).into()),
                Unit::Month => today + Months::new(count),
                Unit::Year => today + Months::new(count * 12),
            })
        }
        future @ Relative::Weekday(weekday, _) if future.may_be_future() => {
            Some(next_weekday(weekday, today))
        }
        Relative::Period(..) | Relative::Weekday(..) => None,
    }
}

/// On a Friday, "friday" is the next one.
fn next_weekday(weekday: Weekday, today: NaiveDate) -> NaiveDate {
    today + Days::new((7 - today.weekday().days_since(weekday)).into())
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
            ("friday 17:00", "2026-05-22"),
            ("tomorrow 9:30", "2026-05-21"),
            ("2w", "2026-06-03"),
            ("3 days", "2026-05-23"),
            ("in two weeks", "2026-06-03"),
            ("next year", "2027-05-20"),
            ("by Friday", "2026-05-22"),
            ("next fri", "2026-05-22"),
            ("march", "2027-03-01"),
        ] {
            assert_eq!(read(words).unwrap(), expected, "{words}");
        }
    }

    #[test]
    fn what_is_no_certain_date_is_refused() {
        for words in [
            "monitor",
            "03/04/2027",
            "2027-02-30",
            "12",
            "in 99999 years",
            "yesterday",
            "last friday",
            "",
        ] {
            assert!(read(words).is_err(), "{words}");
        }
    }
}
