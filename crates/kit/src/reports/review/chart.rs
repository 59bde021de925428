//! The bars of what memory cost on each of the last days.

use chrono::{Days, NaiveDate};
use serde::Serialize;

use crate::reports::cost::{CHART_DAYS, Cost, Tally};

#[derive(Serialize)]
pub(super) struct Chart {
    days: Vec<Day>,
    /// The round number at the top of the scale.
    top: usize,
}

#[derive(Serialize)]
struct Day {
    /// Such as `9 Jan`.
    label: String,
    #[serde(flatten)]
    tally: Tally,
}

pub(super) fn chart(cost: &Cost, today: NaiveDate) -> Chart {
    let day = |date: NaiveDate| Day {
        label: date.format("%-d %b").to_string(),
        tally: cost.by_day.get(&date).copied().unwrap_or_default(),
    };
    let first = today - Days::new(CHART_DAYS as u64 - 1);
    let days: Vec<Day> = first.iter_days().take(CHART_DAYS).map(day).collect();
    Chart { top: rounded_up(days.iter().map(|day| day.tally.all_tokens).max().unwrap_or(0)), days }
}

/// Rounds up to one significant digit, and to at least 100.
fn rounded_up(number: usize) -> usize {
    let number = number.max(100);
    number.next_multiple_of(10_usize.pow(number.ilog10()))
}
