//! Days that are named from today: "yesterday", "next week", "in 3 days", "by friday".

use chrono::Weekday;

/// No larger count is read, which keeps any day inside the calendar.
const MAX_COUNT: i32 = 9999;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relative {
    /// This many units from today: `two days ago` is -2. `today` is 0 days.
    Offset(i32, Unit),
    /// A week, a month or a year of the calendar: `last` is -1, `this` 0 and `next` 1.
    Period(i32, Unit),
    Weekday(Weekday, Tense),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    Day,
    Week,
    Month,
    Year,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tense {
    Past,
    Future,
    /// `on Friday`
    Either,
}

impl Relative {
    /// Each relative date among the lower-case `words`, with the words that spell it.
    pub fn all<'a>(words: &'a [&'a str]) -> impl Iterator<Item = (Self, &'a [&'a str])> {
        (0..words.len()).filter_map(|start| {
            let (relative, length) = Self::at_start(&words[start..])?;
            Some((relative, &words[start..start + length]))
        })
    }

    /// The phrase that `words` start with, and how many of them it takes.
    pub fn at_start(words: &[&str]) -> Option<(Self, usize)> {
        Some(match *words {
            ["today", ..] => (Self::Offset(0, Unit::Day), 1),
            ["yesterday", ..] => (Self::Offset(-1, Unit::Day), 1),
            ["tomorrow", ..] => (Self::Offset(1, Unit::Day), 1),
            ["this", "morning", ..] => (Self::Offset(0, Unit::Day), 2),
            ["last", "night", ..] => (Self::Offset(-1, Unit::Day), 2),
            [count, unit, "ago", ..] => (Self::Offset(-number(count)?, Unit::named(unit)?), 3),
            ["in", count, unit, ..] => (Self::Offset(number(count)?, Unit::named(unit)?), 3),
            [lead, name, ..] => (Self::named(lead, name)?, 2),
            _ => return None,
        })
    }

    /// Whether the phrase can mean a day after today.
    pub fn may_be_future(self) -> bool {
        match self {
            Self::Offset(count, _) | Self::Period(count, _) => count > 0,
            Self::Weekday(_, tense) => tense != Tense::Past,
        }
    }

    /// `next week`, or `by friday`.
    fn named(lead: &str, name: &str) -> Option<Self> {
        if let Some(unit) = Unit::named(name).filter(|unit| *unit != Unit::Day) {
            let step = ["last", "this", "next"].iter().position(|word| *word == lead)?;
            return Some(Self::Period(step as i32 - 1, unit));
        }
        // `sat` and `sun` are other words too.
        if !name.ends_with("day") {
            return None;
        }
        let tense = match lead {
            "last" => Tense::Past,
            "on" => Tense::Either,
            "this" | "next" | "by" | "before" | "until" => Tense::Future,
            _ => return None,
        };
        Some(Self::Weekday(name.parse().ok()?, tense))
    }
}

impl Unit {
    fn named(word: &str) -> Option<Self> {
        match word.trim_end_matches('s') {
            "day" | "d" => Some(Self::Day),
            "week" | "w" => Some(Self::Week),
            "month" => Some(Self::Month),
            "year" => Some(Self::Year),
            _ => None,
        }
    }
}

fn number(word: &str) -> Option<i32> {
    let mut names = ["a", "two", "three", "four", "five", "six"].into_iter().zip(1..);
    let spelled = names.find(|(name, _)| *name == word).map(|(_, number)| number);
    spelled.or(word.parse().ok()).filter(|count| (0..=MAX_COUNT).contains(count))
}
