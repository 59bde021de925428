//! The entries that were saved lately.

use std::cmp::Reverse;

use anyhow::Result;
use chrono::{DateTime, Days, Local, NaiveDate, NaiveDateTime};
use memkit_core::{Entry, dates, usage};

use crate::kit::Kit;

/// The days that each unit of `--since` stands for, by how its name starts.
const UNITS: [(&str, u64); 4] = [("days", 1), ("weeks", 7), ("months", 30), ("years", 365)];

/// "This week" is today, and the days before it.
pub(super) const WEEK_DAYS: u64 = 7;

pub(super) fn is_of_week(day: NaiveDate, today: NaiveDate) -> bool {
    (today - Days::new(WEEK_DAYS - 1)..=today).contains(&day)
}

/// The first day that `words` take in: `7d`, `2 weeks`, `24h`, `yesterday`, or a date.
pub fn first_day(words: &str, today: NaiveDate) -> Result<NaiveDate> {
    let lower = words.trim().to_lowercase();
    let span = lower.trim_end_matches(" ago");
    let unit = span.trim_start_matches(|c: char| c.is_ascii_digit());
    let count = span[..span.len() - unit.len()].parse::<u32>().ok().map(u64::from);
    let days = match (count, unit.trim()) {
        (None, "today") => Some(0),
        (None, "yesterday") => Some(1),
        (_, "") | (None, _) => None,
        (Some(hours), unit) if "hours".starts_with(unit) => Some(hours.div_ceil(24)),
        (Some(count), unit) => {
            UNITS.iter().find(|(name, _)| name.starts_with(unit)).map(|(_, days)| count * days)
        }
    };
    let back = |days| today.checked_sub_days(Days::new(days)).unwrap_or(NaiveDate::MIN);
    let Some(day) = days.map(back).or_else(|| dates::find(words)?.day()) else {
        usage!("--since {words} is no span and no date; give one like 7d, 2w or 2027-01-15")
    };
    Ok(day)
}

/// The `entries` that were saved on the day `first` or later, the newest first. A note with no date
/// gets that of its file.
pub fn since(kit: &Kit, entries: Vec<Entry>, first: NaiveDate) -> Vec<Entry> {
    let mut dated = Vec::new();
    for mut entry in entries {
        let changed = changed_at(kit, &entry);
        if entry.date.is_none() && entry.id.is_whole_file() {
            entry.date = changed.map(|time| time.date().to_string());
        }
        if let Some(day) = entry.day().filter(|&day| day >= first) {
            dated.push(((day, changed, entry.id.line()), entry));
        }
    }
    dated.sort_by_key(|&(when, _)| Reverse(when));
    dated.into_iter().map(|(_, entry)| entry).collect()
}

fn changed_at(kit: &Kit, entry: &Entry) -> Option<NaiveDateTime> {
    let modified = kit.project.root.join(&entry.id.path).metadata().ok()?.modified().ok()?;
    Some(DateTime::<Local>::from(modified).naive_local())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_and_dates() {
        let today = "2026-03-15".parse().unwrap();
        for (words, expected) in [
            ("7d", Some("2026-03-08")),
            ("2 Weeks ago", Some("2026-03-01")),
            ("24h", Some("2026-03-14")),
            ("today", Some("2026-03-15")),
            ("2026-01-09", Some("2026-01-09")),
            ("9 March 2026", Some("2026-03-09")),
            ("7", None),
            ("soon", None),
        ] {
            let day = first_day(words, today).ok().map(|day| day.to_string());
            assert_eq!(day.as_deref(), expected, "{words}");
        }
    }
}
