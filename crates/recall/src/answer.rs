//! What the handler of an event comes up with.

use memkit_agent::Verdict;
use memkit_core::Problem;

use crate::pick::{Outcome, Pick};

#[derive(Debug, Default)]
pub struct Answer {
    /// The text for the agent.
    pub context: Option<String>,
    pub verdict: Option<Verdict>,
    /// Every entry that was considered, shown or not.
    pub picks: Vec<Pick>,
    pub problems: Vec<Problem>,
    /// The earlier session whose unrecorded work the context tells of. That is told only once.
    pub(crate) recovered: Option<String>,
}

impl Answer {
    pub fn shown(&self) -> impl Iterator<Item = &Pick> {
        self.picks.iter().filter(|pick| pick.outcome == Outcome::Shown)
    }
}
