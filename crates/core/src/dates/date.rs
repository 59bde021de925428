//! A date, as far as a text gives it.

use std::ops::Range;

use chrono::NaiveDate;

/// The remedy for a date that can't be read.
pub const REMEDY: &str = "write it as YYYY-MM-DD";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Date {
    Day(NaiveDate),
    /// Such as `January 2026`.
    Month {
        year: i32,
        month: u32,
    },
    /// Such as `9 January`.
    NoYear {
        month: u32,
        day: u32,
    },
    /// Such as `03/04/2026`, which is in March or in April.
    Ambiguous,
}

/// These constructors return `None` for an impossible date, such as 30 February.
impl Date {
    pub(super) fn day(year: i32, month: u32, day: u32) -> Option<Self> {
        NaiveDate::from_ymd_opt(year, month, day).map(Self::Day)
    }

    pub(super) fn month(year: i32, month: u32) -> Option<Self> {
        NaiveDate::from_ymd_opt(year, month, 1)?;
        Some(Self::Month { year, month })
    }

    pub(super) fn no_year(month: u32, day: u32) -> Option<Self> {
        const LEAP_YEAR: i32 = 2000;

        NaiveDate::from_ymd_opt(LEAP_YEAR, month, day)?;
        Some(Self::NoYear { month, day })
    }
}

/// A date in a text.
#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    pub date: Date,
    /// The bytes that spell it.
    pub range: Range<usize>,
}

impl Found {
    /// The day, if it is certain.
    pub fn day(&self) -> Option<NaiveDate> {
        match self.date {
            Date::Day(day) => Some(day),
            Date::Month { .. } | Date::NoYear { .. } | Date::Ambiguous => None,
        }
    }

    /// `YYYY-MM-DD` where the day is certain, otherwise as it stands in `text`.
    pub fn shown(&self, text: &str) -> String {
        match self.day() {
            Some(day) => day.to_string(),
            None => text[self.range.clone()].to_owned(),
        }
    }
}

/// A date at the start of some tokens.
pub(super) struct Reading {
    pub date: Date,
    /// How many tokens spell it.
    pub tokens: usize,
}
