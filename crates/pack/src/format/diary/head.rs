//! The line that starts a diary entry, and the date, the time and the title on it.

use chrono::{NaiveDate, NaiveTime, Weekday};
use memkit_core::dates::{self, Found};
use memkit_core::{Moment, text};

/// The formats of `2:05 pm`, `14:05:30` and `14:05`. The last would also match the others' start.
const TIME_FORMATS: [&str; 3] = ["%I:%M %p", "%H:%M:%S", "%H:%M"];

/// A date is part of a sentence if this many words precede it, the last being a preposition.
const SENTENCE_WORDS: usize = 3;
const PREPOSITIONS: [&str; 11] =
    ["on", "since", "from", "of", "by", "until", "in", "to", "as", "like", "the"];

#[derive(Clone, Default)]
pub(super) struct Head<'a> {
    /// The level of the heading. `None` for a dated line, and for the text above the first head.
    pub level: Option<usize>,
    /// The words that hold the date and the title.
    pub words: &'a str,
    pub date: Option<Found>,
    /// The text after the head on the same line, which is empty for a heading. `None` if the entry
    /// has no head line of its own.
    pub lead: Option<&'a str>,
}

/// What a head holds besides its date.
pub(super) struct Caption {
    pub time: Option<NaiveTime>,
    pub title: String,
}

impl<'a> Head<'a> {
    pub(super) fn new(level: Option<usize>, words: &'a str, lead: &'a str) -> Self {
        Self { level, words, date: dates::find(words), lead: Some(lead) }
    }

    pub(super) fn day(&self) -> Option<NaiveDate> {
        self.date.as_ref()?.day()
    }

    /// Whether the head starts with its date, ignoring a weekday or a number.
    pub(super) fn opens_with_date(&self) -> bool {
        let is_lead = |word: &String| {
            word == "day" || word.parse::<Weekday>().is_ok() || word.parse::<u32>().is_ok()
        };
        self.date.is_some() && self.words_before_date().iter().all(is_lead)
    }

    /// Whether the head merely mentions its date: `Same cause as on 2024-03-02`.
    pub(super) fn mentions_date(&self) -> bool {
        let words = self.words_before_date();
        words.len() >= SENTENCE_WORDS
            && words.last().is_some_and(|word| PREPOSITIONS.contains(&word.as_str()))
    }

    fn words_before_date(&self) -> Vec<String> {
        let before = self.date.as_ref().map_or("", |date| &self.words[..date.range.start]);
        text::spaced_words(before).split_whitespace().map(str::to_owned).collect()
    }

    pub(super) fn is_dated_heading(&self) -> bool {
        self.level.is_some() && self.date.is_some()
    }

    /// `Session (2026-01-09 14:05) retry` has the time 14:05, and the title `Session retry`.
    pub(super) fn caption(&self) -> Caption {
        let Some(date) = &self.date else {
            let title = self.words.trim_start_matches(is_separator).trim_end();
            return Caption { time: None, title: title.to_owned() };
        };
        let before = self.words[..date.range.start].trim_matches(is_separator);
        let after = self.words[date.range.end..].trim_start_matches(is_separator);

        // A `T` joins the two in `2026-01-09T14:05`.
        let clock = after.strip_prefix('T').unwrap_or(after);
        let parsed =
            TIME_FORMATS.iter().find_map(|form| NaiveTime::parse_and_remainder(clock, form).ok());
        let (time, rest) = parsed.unzip();
        let after = rest.unwrap_or(after).trim_start_matches(is_separator);
        Caption { time, title: format!("{before} {after}").trim().to_owned() }
    }
}

/// The moment of `day` at `time`, or at midnight.
pub(super) fn moment(day: NaiveDate, time: Option<NaiveTime>) -> Moment {
    Moment::at(day.and_time(time.unwrap_or_default()))
}

fn is_separator(ch: char) -> bool {
    ch.is_whitespace() || "-—–:,()[]|".contains(ch)
}
