//! The days that a question names: "in May", "yesterday", "on 3 June 2026".

use std::ops::RangeInclusive;

use chrono::{Datelike, Days, Months, NaiveDate, Weekday};
use memkit_core::dates::{self, Date};
use memkit_core::text;

#[cfg(test)]
mod tests;

/// People tell of a thing in the days after it, so a conversation this much later counts for half.
const AFTERWARDS: Days = Days::new(7);
/// Only this much of a question is looked at.
const MOST_BYTES: usize = 4096;
/// With no year, this one may be meant, or any of this many before it.
const YEARS_BACK: i32 = 5;
/// The numbers that are taken for years.
const YEARS: RangeInclusive<i32> = 1990..=2199;
/// These two keep `99999999 months ago` inside the calendar.
const LARGEST_COUNT: u64 = 9999;
const MOST_DAYS_AGO: u64 = 36_500;

/// The words that may lead to a month or a year. `im` is German, and `en` French or Spanish.
const BEFORE_MONTH: [&str; 10] =
    ["in", "during", "last", "of", "early", "late", "mid", "from", "im", "en"];

#[derive(Debug, Default)]
pub(super) struct When {
    spans: Vec<Span>,
    words: String,
}

/// A run of days, with both ends.
#[derive(Clone, Copy, Debug)]
struct Span {
    first: NaiveDate,
    last: NaiveDate,
}

impl When {
    /// Dates that are written out win. Phrases such as "last week" count only where there is none.
    pub(super) fn find(question: &str, today: NaiveDate) -> Self {
        let question = &question[..question.floor_char_boundary(MOST_BYTES)];
        let mut when = Self::default();

        when.add_dates(question, today);
        if when.spans.is_empty() {
            when.add_phrases(question, today);
        }
        when
    }

    /// The words that named the days, which say nothing of the subject.
    pub(super) fn words(&self) -> &str {
        &self.words
    }

    /// 1 for a day that is named, a half for the days just after, otherwise 0.
    pub(super) fn fit(&self, day: NaiveDate) -> f32 {
        if self.spans.iter().any(|span| span.first <= day && day <= span.last) {
            1.0
        } else if self.spans.iter().any(|span| span.first <= day && day <= span.last + AFTERWARDS) {
            0.5
        } else {
            0.0
        }
    }

    fn add_dates(&mut self, question: &str, today: NaiveDate) {
        for found in dates::all(question) {
            match found.date {
                // `3 June 2026`
                Date::Day(day) => self.spans.push(Span::day(day)),
                // `June 2026`
                Date::Month { year, month } => self.spans.extend(Span::month(year, month)),
                // `3 June` is that day in each of the last years.
                Date::NoYear { month, day } => {
                    let days = recent_years(today)
                        .filter_map(|year| NaiveDate::from_ymd_opt(year, month, day));
                    self.spans.extend(days.map(Span::day));
                }
                // `03/04/2026` may be in March or in April.
                Date::Ambiguous => continue,
            }
            self.add_word(&question[found.range]);
        }
    }

    fn add_phrases(&mut self, question: &str, today: NaiveDate) {
        // `yesterday's deploy` names yesterday.
        let spaced = text::spaced_words(&question.replace("'s", "").replace("’s", ""));
        // There is a space at each end, so the first and the last word have an empty neighbour.
        let words: Vec<&str> = spaced.split(' ').collect();

        for window in words.array_windows() {
            let Some(phrase) = Phrase::read(window, today) else { continue };
            self.spans.extend(phrase.spans);
            for word in phrase.words {
                self.add_word(word);
            }
        }
    }

    fn add_word(&mut self, word: &str) {
        self.words.extend([" ", word]);
    }
}

/// A few words that name days.
struct Phrase<'a> {
    spans: Vec<Span>,
    /// Those of its words that must not be searched for.
    words: &'a [&'a str],
}

impl<'a> Phrase<'a> {
    /// Reads the middle one of three words, with its neighbours. The first rule that fits decides.
    /// In the examples, today is Friday 25 December.
    fn read(window: &'a [&'a str; 3], today: NaiveDate) -> Option<Self> {
        let middle = &window[1..2];
        let first_two = &window[..2];

        match *window {
            // `today` and `this morning` are the 25th.
            [_, "today", _] | ["this", "morning", _] => Self::of(Span::day(today), middle),
            // `yesterday` and `last night` are the 24th.
            [_, "yesterday", _] | ["last", "night", _] => {
                Self::of(Span::day(days_before(today, 1)), middle)
            }
            // `this week` is from Monday the 21st to the 25th.
            ["this", "week", _] => Self::of(Span { first: monday(today), last: today }, first_two),
            // `last week` is from Monday the 14th to Sunday the 20th.
            ["last", "week", _] => Self::of(Span::week_before(monday(today)), first_two),
            // `this month` is December.
            ["this", "month", _] => Self::of(Span::month_of(today)?, first_two),
            // `last month` is November.
            ["last", "month", _] => Self::of(Span::month_of(today - Months::new(1))?, first_two),
            // `two days ago` is the 23rd.
            [count, "day" | "days", "ago"] => Self::of(DAY.ago(count, today)?, window),
            // `a week ago` is the 18th, give or take three days.
            [count, "week" | "weeks", "ago"] => Self::of(WEEK.ago(count, today)?, window),
            // `2 months ago` is 60 days back, give or take 15.
            [count, "month" | "months", "ago"] => Self::of(MONTH.ago(count, today)?, window),
            // `on Tuesday` is the 22nd. `last Friday` is the 18th, and never today.
            ["on" | "last", name, _] if name.ends_with("day") => {
                Self::of(Span::day(latest_before(today, name.parse().ok()?)), first_two)
            }
            // `in May` and `during 2025` name days, but `it may fail` doesn't.
            [before, name, _] if BEFORE_MONTH.contains(&before) => {
                Some(Self { spans: month_or_year(name, today)?, words: middle })
            }
            _ => None,
        }
    }

    fn of(span: Span, words: &'a [&'a str]) -> Option<Self> {
        Some(Self { spans: vec![span], words })
    }
}

/// A unit of time, as in `two weeks ago`.
struct Unit {
    days: u64,
    /// By how many days the speaker may be off, either way.
    slack: u64,
}

const DAY: Unit = Unit { days: 1, slack: 0 };
const WEEK: Unit = Unit { days: 7, slack: 3 };
const MONTH: Unit = Unit { days: 30, slack: 15 };

impl Unit {
    fn ago(&self, count: &str, today: NaiveDate) -> Option<Span> {
        let days = number(count)?.min(LARGEST_COUNT) * self.days;
        Some(Span {
            first: days_before(today, days + self.slack),
            last: days_before(today, days.saturating_sub(self.slack)),
        })
    }
}

impl Span {
    fn day(day: NaiveDate) -> Self {
        Self { first: day, last: day }
    }

    fn week_before(monday: NaiveDate) -> Self {
        Self { first: days_before(monday, 7), last: days_before(monday, 1) }
    }

    fn month(year: i32, month: u32) -> Option<Self> {
        let first = NaiveDate::from_ymd_opt(year, month, 1)?;
        Some(Self { first, last: first + Months::new(1) - Days::new(1) })
    }

    fn month_of(day: NaiveDate) -> Option<Self> {
        Self::month(day.year(), day.month())
    }

    fn year(year: i32) -> Option<Self> {
        Some(Self { first: Self::month(year, 1)?.first, last: Self::month(year, 12)?.last })
    }
}

/// `may` is that month in each of the last years, and `2025` is that year.
fn month_or_year(word: &str, today: NaiveDate) -> Option<Vec<Span>> {
    if let Some(month) = dates::month_named(word) {
        return recent_years(today).map(|year| Span::month(year, month)).collect();
    }
    let year = word.parse().ok().filter(|year| YEARS.contains(year))?;
    Some(vec![Span::year(year)?])
}

fn number(word: &str) -> Option<u64> {
    match word {
        "a" => Some(1),
        "two" => Some(2),
        "three" => Some(3),
        "four" => Some(4),
        "five" => Some(5),
        "six" => Some(6),
        digits => digits.parse().ok(),
    }
}

fn recent_years(today: NaiveDate) -> RangeInclusive<i32> {
    today.year() - YEARS_BACK..=today.year()
}

fn days_before(day: NaiveDate, days: u64) -> NaiveDate {
    day - Days::new(days.min(MOST_DAYS_AGO))
}

/// The Monday of the week that `day` is in.
fn monday(day: NaiveDate) -> NaiveDate {
    days_before(day, day.weekday().num_days_from_monday().into())
}

/// The last such `weekday` before `today`.
fn latest_before(today: NaiveDate, weekday: Weekday) -> NaiveDate {
    let yesterday = days_before(today, 1);
    days_before(yesterday, yesterday.weekday().days_since(weekday).into())
}
