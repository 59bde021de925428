//! What memory costs, day by day.

use chrono::{Days, NaiveDate};
use memkit_store::state::activity::{Activity, Phase};
use serde::Serialize;

pub(super) const DAYS: u64 = 14;

#[derive(Serialize)]
pub(super) struct Chart {
    days: Vec<Day>,
    /// The round number at the top of the scale.
    top: usize,
    total: Tokens,
    prompts: usize,
    /// Prompts to which something was added.
    spoke: usize,
}

#[derive(Serialize)]
struct Day {
    date: NaiveDate,
    /// Such as `9 Jan`.
    label: String,
    tokens: Tokens,
}

#[derive(Default, Serialize)]
struct Tokens {
    /// The snippet, the index and whatever else the agent loads at each start.
    loaded: usize,
    briefings: usize,
    recalls: usize,
    all: usize,
}

/// The events of the chart's days.
pub(super) fn recent(activity: &[Activity], today: NaiveDate) -> impl Iterator<Item = &Activity> {
    activity.iter().filter(move |event| (first_day(today)..=today).contains(&event.day))
}

fn first_day(today: NaiveDate) -> NaiveDate {
    today - Days::new(DAYS - 1)
}

/// `loaded` is what the agent loads at a start today. It is taken for the earlier ones too.
pub(super) fn chart(activity: &[Activity], loaded: usize, today: NaiveDate) -> Chart {
    let first = first_day(today);
    let recent = || recent(activity, today);
    let day = |date: NaiveDate| Day {
        date,
        label: date.format("%-d %b").to_string(),
        tokens: Tokens::of(recent().filter(|event| event.day == date), loaded),
    };
    let days: Vec<Day> = first.iter_days().take(DAYS as usize).map(day).collect();
    let prompts = || recent().filter(|event| event.on == Phase::Prompt);
    Chart {
        top: rounded_up(days.iter().map(|day| day.tokens.all).max().unwrap_or(0)),
        days,
        total: Tokens::of(recent(), loaded),
        prompts: prompts().count(),
        spoke: prompts().filter(|event| event.tokens > 0).count(),
    }
}

impl Tokens {
    fn of<'a>(activity: impl Iterator<Item = &'a Activity>, loaded: usize) -> Self {
        let mut tokens = Self::default();
        for event in activity {
            if event.on == Phase::Start {
                tokens.loaded += loaded;
                tokens.briefings += event.tokens;
            } else {
                tokens.recalls += event.tokens;
            }
        }
        Self { all: tokens.loaded + tokens.briefings + tokens.recalls, ..tokens }
    }
}

/// Rounds up to one significant digit, and to at least 100.
fn rounded_up(number: usize) -> usize {
    let number = number.max(100);
    number.next_multiple_of(10_usize.pow(number.ilog10()))
}
