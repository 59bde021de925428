//! A local time to the minute, small enough to keep in memory for every entry.

use chrono::{DateTime, NaiveDate, NaiveDateTime};

/// Minutes since 1970. The default, 0, is for an entry with no date.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment(pub u32);

impl Moment {
    pub fn at(time: NaiveDateTime) -> Self {
        Self(u32::try_from(time.and_utc().timestamp() / 60).unwrap_or(0))
    }

    pub fn start_of(day: NaiveDate) -> Self {
        Self::at(day.into())
    }

    /// The first minute after `day`.
    pub fn end_of(day: NaiveDate) -> Self {
        Self::start_of(day).minutes_later(24 * 60)
    }

    pub fn time(self) -> NaiveDateTime {
        DateTime::from_timestamp(i64::from(self.0) * 60, 0).unwrap_or_default().naive_utc()
    }

    pub fn day(self) -> NaiveDate {
        self.time().date()
    }

    pub fn minutes_later(self, minutes: u32) -> Self {
        Self(self.0.saturating_add(minutes))
    }
}
