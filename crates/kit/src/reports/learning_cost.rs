//! What learning has cost in this project, for `stats`. `stats --json` prints this type.

use chrono::NaiveDate;
use memkit_store::state::learning::requests::{self, Request};
use serde::Serialize;

use crate::kit::Kit;

#[derive(Debug, Default, Serialize)]
pub struct LearningCost {
    /// The day of the oldest request that the log still has.
    pub since: Option<NaiveDate>,
    pub requests: usize,
    pub failures: usize,
    /// The user's messages that a model has answered for.
    pub messages: usize,
    /// How many notes were written or changed, and how many were only tended.
    pub notes: usize,
    pub tended: usize,
    /// Items of the answers that didn't pass verification.
    pub dropped: usize,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// Input and output, of all requests but those to tend notes. Failed ones count too.
    pub tokens_per_message: Option<u64>,
    /// `None` if no client has reported any.
    pub dollars: Option<f64>,
    /// How many of the requests `dollars` covers.
    pub priced_requests: usize,
    /// What background passes have used today in all projects, and what they may.
    pub tokens_today: u64,
    pub daily_limit: usize,
}

impl LearningCost {
    pub(super) fn of(kit: &Kit) -> Self {
        let all = requests::of_project(kit.env, kit.project);
        let (reading, tending): (Vec<&Request>, Vec<_>) =
            all.iter().partition(|it| it.messages > 0);
        let messages = reading.iter().filter(|it| it.failure.is_none()).map(|it| it.messages).sum();
        let spent: u64 = reading.iter().map(|it| it.input_tokens + it.output_tokens).sum();
        let prices = || all.iter().filter_map(|request| request.dollars);
        Self {
            since: all.first().map(|request| request.time.date()),
            requests: all.len(),
            failures: all.iter().filter(|request| request.failure.is_some()).count(),
            messages,
            notes: reading.iter().map(|request| request.notes).sum(),
            tended: tending.iter().map(|request| request.notes).sum(),
            dropped: all.iter().map(|request| request.dropped.len()).sum(),
            input_tokens: all.iter().map(|request| request.input_tokens).sum(),
            output_tokens: all.iter().map(|request| request.output_tokens).sum(),
            tokens_per_message: spent.checked_div(messages as u64),
            dollars: prices().reduce(|sum, price| sum + price),
            priced_requests: prices().count(),
            tokens_today: requests::background_tokens_today(kit.env),
            daily_limit: kit.project.config.learn_tokens,
        }
    }
}
