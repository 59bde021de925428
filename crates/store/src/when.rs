//! The days that a question names: "in May", "yesterday", "on 3 June 2026".

use chrono::{Datelike, Days, Months, NaiveDate, Weekday};
use memkit_core::dates::{self, Date};
use memkit_core::text;

/// People tell of a thing in the days after it, so a conversation this much later counts for half.
const AFTERWARDS: u64 = 7;

#[derive(Debug, Default)]
pub(crate) struct When {
    /// First and last days.
    spans: Vec<(NaiveDate, NaiveDate)>,
    /// The words that named them, which say nothing of the subject.
    pub words: String,
}

impl When {
    pub(crate) fn find(question: &str, today: NaiveDate) -> Self {
        let (mut when, question) =
            (Self::default(), &question[..question.floor_char_boundary(4096)]);
        let month = |year, month| {
            NaiveDate::from_ymd_opt(year, month, 1)
                .map(|first| (first, first + Months::new(1) - Days::new(1)))
        };
        // With no year, any of the last few may be meant.
        let years = || today.year() - 5..=today.year();
        for found in dates::all(question) {
            match found.date {
                Date::Day(day) => when.spans.push((day, day)),
                Date::Month { year, month: number } => when.spans.extend(month(year, number)),
                Date::NoYear { month, day } => when.spans.extend(
                    years()
                        .filter_map(|year| NaiveDate::from_ymd_opt(year, month, day))
                        .map(|day| (day, day)),
                ),
                Date::Ambiguous => continue,
            }
            when.words += &format!(" {}", &question[found.range]);
        }
        if !when.spans.is_empty() {
            return when;
        }
        let spaced = text::spaced_words(&question.replace("'s", "").replace("’s", ""));
        let words: Vec<&str> = spaced.split(' ').collect();
        let ago = |days: u64| today - Days::new(days.min(36_500));
        let monday = ago(today.weekday().num_days_from_monday().into());
        for phrase in words.windows(3) {
            let number = || {
                phrase[0]
                    .parse::<u64>()
                    .ok()
                    .or(["a", "two", "three", "four", "five", "six"]
                        .iter()
                        .zip(1..)
                        .find(|known| *known.0 == phrase[0])
                        .map(|known| known.1))
                    .map(|number| number.min(9999))
            };
            let (spans, used): (Vec<_>, _) = match (phrase[0], phrase[1], phrase[2]) {
                (_, "today", _) | ("this", "morning", _) => (vec![(today, today)], 1..2),
                (_, "yesterday", _) | ("last", "night", _) => (vec![(ago(1), ago(1))], 1..2),
                ("this", "week", _) => (vec![(monday, today)], 0..2),
                ("last", "week", _) => (vec![(monday - Days::new(7), monday - Days::new(1))], 0..2),
                ("this", "month", _) => (Vec::from_iter(month(today.year(), today.month())), 0..2),
                ("last", "month", _) => (
                    Vec::from_iter(month(
                        (today - Months::new(1)).year(),
                        (today - Months::new(1)).month(),
                    )),
                    0..2,
                ),
                (_, "day" | "days", "ago") => {
                    (Vec::from_iter(number().map(|days| (ago(days), ago(days)))), 0..3)
                }
                (_, "week" | "weeks", "ago") => (
                    Vec::from_iter(
                        number()
                            .map(|weeks| (ago(weeks * 7 + 3), ago((weeks * 7).saturating_sub(3)))),
                    ),
                    0..3,
                ),
                (_, "month" | "months", "ago") => (
                    Vec::from_iter(number().map(|months| {
                        (ago(months * 30 + 15), ago((months * 30).saturating_sub(15)))
                    })),
                    0..3,
                ),
                ("on" | "last", name, _) if name.ends_with("day") => (
                    Vec::from_iter(
                        name.parse::<Weekday>()
                            .ok()
                            .map(|day| ago((ago(1).weekday().days_since(day) + 1).into()))
                            .map(|day| (day, day)),
                    ),
                    0..2,
                ),
                (
                    "in" | "during" | "last" | "of" | "early" | "late" | "mid" | "from" | "im"
                    | "en",
                    name,
                    _,
                ) => {
                    let year = name
                        .parse()
                        .ok()
                        .filter(|year| (1990..2200).contains(year))
                        .and_then(|year| Some((month(year, 1)?.0, month(year, 12)?.1)));
                    (
                        years()
                            .filter_map(|year| month(year, dates::month_named(name)?))
                            .chain(year)
                            .collect(),
                        1..2,
                    )
                }
                _ => continue,
            };
            if !spans.is_empty() {
                when.spans.extend(spans);
                when.words += &format!(" {}", phrase[used].join(" "));
            }
        }
        when
    }

    /// 1 for a day that is named, a half for the days just after, otherwise 0.
    pub(crate) fn fit(&self, day: NaiveDate) -> f32 {
        let within = |extra: u64| {
            self.spans.iter().any(|&(first, last)| first <= day && day <= last + Days::new(extra))
        };
        if within(0) {
            1.0
        } else if within(AFTERWARDS) {
            0.5
        } else {
            0.0
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_days_of_a_question() {
        let day = |text: &str| text.parse().unwrap();
        for (question, named, other) in [
            ("what broke yesterday?", "2026-12-24", "2026-12-23"),
            ("the outage in May", "2026-05-31", "2026-04-30"),
            ("on 3 June 2025", "2025-06-03", "2026-06-03"),
            ("last week's deploy", "2026-12-14", "2026-12-13"),
            ("on Friday", "2026-12-18", "2026-12-17"),
            ("two days ago", "2026-12-23", "2026-12-22"),
        ] {
            let when = When::find(question, day("2026-12-25"));
            assert_eq!((when.fit(day(named)), when.fit(day(other))), (1.0, 0.0), "{question}");
        }
        assert_eq!(When::find("it may fail", day("2026-12-25")).fit(day("2026-05-01")), 0.0);
    }
}
