//! The days that a question names: "in May", "yesterday", "on 3 June 2026".

use std::ops::RangeInclusive;

use chrono::{Datelike, Days, Months, NaiveDate, Weekday};
use memkit_core::dates::{self, Date, Relative, Tense, Unit};
use memkit_core::text;

#[cfg(test)]
mod tests;

/// People discuss an event in the days after it, so a conversation up to this much later counts for
/// half.
const AFTERWARDS: Days = Days::new(7);
/// Only this much of a question is looked at.
const MAX_BYTES: usize = 4096;
/// A date without a year may be in the current year, or in this many before it.
const YEARS_BACK: i32 = 5;
/// The numbers that are taken for years.
const YEARS: RangeInclusive<i32> = 1990..=2199;
/// A cap that keeps `9999 months ago` inside the calendar.
const MAX_DAYS_AGO: u64 = 36_500;

/// The words that may precede a month or a year. `im` is German, and `en` French or Spanish.
const BEFORE_MONTH: [&str; 10] =
    ["in", "during", "last", "of", "early", "late", "mid", "from", "im", "en"];

#[derive(Debug, Default)]
pub(super) struct NamedDays {
    spans: Vec<Span>,
    words: String,
}

/// A run of days, with both ends.
#[derive(Clone, Copy, Debug)]
struct Span {
    first: NaiveDate,
    last: NaiveDate,
}

impl NamedDays {
    /// Dates that are written out win. Phrases such as "last week" count only where there is none.
    pub(super) fn find(question: &str, today: NaiveDate) -> Self {
        let question = &question[..question.floor_char_boundary(MAX_BYTES)];
        let mut days = Self::default();

        days.add_dates(question, today);
        if days.spans.is_empty() {
            days.add_phrases(question, today);
        }
        days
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
        let words: Vec<&str> = spaced.split_whitespace().collect();
        for (relative, phrase) in Relative::all(&words) {
            if let Some(span) = Span::in_past(relative, today) {
                self.spans.push(span);
                self.add_word(&phrase.join(" "));
            }
        }
        // `in May` and `during 2025` name days, but `it may fail` doesn't.
        for [before, name] in words.array_windows() {
            if BEFORE_MONTH.contains(before)
                && let Some(spans) = month_or_year(name, today)
            {
                self.spans.extend(spans);
                self.add_word(name);
            }
        }
    }

    fn add_word(&mut self, word: &str) {
        self.words.extend([" ", word]);
    }
}

impl Span {
    /// The days that `relative` names, unless they are in the future. In the examples, today is
    /// Friday 25 December.
    fn in_past(relative: Relative, today: NaiveDate) -> Option<Self> {
        // The speaker may be off by `slack` days, either way.
        let ago = |count: i32, length: u64, slack: u64| {
            let days = u64::from(count.unsigned_abs()) * length;
            Self {
                first: days_before(today, days + slack),
                last: days_before(today, days.saturating_sub(slack)),
            }
        };
        match relative {
            Relative::Offset(count @ ..=0, Unit::Day) => Some(ago(count, 1, 0)),
            Relative::Offset(count @ ..=0, Unit::Week) => Some(ago(count, 7, 3)),
            Relative::Offset(count @ ..=0, Unit::Month) => Some(ago(count, 30, 15)),
            // `this week` is Monday the 21st to the 25th, and `last week` the 14th to the 20th.
            Relative::Period(0, Unit::Week) => Some(Self { first: monday(today), last: today }),
            Relative::Period(-1, Unit::Week) => {
                let sunday = days_before(monday(today), 1);
                Some(Self { first: monday(sunday), last: sunday })
            }
            Relative::Period(0, Unit::Month) => Self::month_of(today),
            Relative::Period(-1, Unit::Month) => Self::month_of(today - Months::new(1)),
            // `on Tuesday` is the 22nd. `last Friday` is the 18th, and never today.
            Relative::Weekday(weekday, Tense::Past | Tense::Either) => {
                Some(Self::day(latest_before(today, weekday)))
            }
            _ => None,
        }
    }

    fn day(day: NaiveDate) -> Self {
        Self { first: day, last: day }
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

fn recent_years(today: NaiveDate) -> RangeInclusive<i32> {
    today.year() - YEARS_BACK..=today.year()
}

fn days_before(day: NaiveDate, days: u64) -> NaiveDate {
    day - Days::new(days.min(MAX_DAYS_AGO))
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
