//! Tells whether new entries go at the top of a diary or at the bottom.

use memkit_core::Moment;
use memkit_core::dates::Date;

use super::head::{Head, moment};
use super::split::{EntryLines, introduction_length};

const NEWEST_FIRST: [&str; 3] = ["newest first", "newest at the top", "newest on top"];
/// Dates with no year are counted as if every month had this many days.
const MONTH_DAYS: u32 = 31;
const HALF_YEAR: i64 = 6 * MONTH_DAYS as i64;

/// Whether the newest entry is at the top. Each pair of neighbours has a vote, and on a tie the
/// introduction may say `Newest first.`
pub(super) fn grows_up(entries: &[EntryLines]) -> bool {
    let positions: Vec<Position> =
        entries.iter().filter_map(|entry| Position::of(&entry.head)).collect();
    let votes: i64 = positions.windows(2).map(|pair| vote(&pair[0], &pair[1])).sum();

    votes > 0 || votes == 0 && says_newest_first(&entries[..introduction_length(entries)])
}

/// 1 if the upper entry is the newer, -1 if it is the older, and 0 if that can't be told.
fn vote(upper: &Position, lower: &Position) -> i64 {
    if upper.scale != lower.scale {
        return 0;
    }
    let step = upper.value - lower.value;
    // `30 Dec` above `2 Jan` is a few days older, and not a year newer.
    let crosses_new_year = upper.scale == Scale::DayOfYear && step.abs() > HALF_YEAR;
    if crosses_new_year { -step.signum() } else { step.signum() }
}

fn says_newest_first(introduction: &[EntryLines]) -> bool {
    introduction.iter().flat_map(|part| part.lines).any(|line| {
        let line = line.text.to_lowercase();
        NEWEST_FIRST.iter().any(|words| line.contains(words))
    })
}

/// An entry's place in time. Only values on one scale can be compared.
struct Position {
    scale: Scale,
    value: i64,
}

#[derive(PartialEq)]
enum Scale {
    /// `2026-01-09 14:05`
    Minute,
    /// `January 2026`
    Month,
    /// `9 Jan`
    DayOfYear,
    /// `Day 12`
    Counter,
}

impl Position {
    fn of(head: &Head) -> Option<Self> {
        Some(match head.date.as_ref().map(|found| found.date) {
            Some(Date::Day(day)) => {
                let Moment(minutes) = moment(day, head.caption().time);
                Self { scale: Scale::Minute, value: minutes.into() }
            }
            Some(Date::Month { year, month }) => {
                Self { scale: Scale::Month, value: i64::from(year) * 12 + i64::from(month) }
            }
            Some(Date::NoYear { month, day }) => {
                Self { scale: Scale::DayOfYear, value: (month * MONTH_DAYS + day).into() }
            }
            Some(Date::Ambiguous) | None => {
                Self { scale: Scale::Counter, value: first_number(head.words)? }
            }
        })
    }
}

fn first_number(words: &str) -> Option<i64> {
    words.split(|letter: char| !letter.is_ascii_digit()).find_map(|digits| digits.parse().ok())
}
