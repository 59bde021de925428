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
    /// The id of the unrecorded work that the context reports, so that it is reported only once.
    pub(crate) recovery_id: Option<String>,
}

impl Answer {
    /// This answer, with `text` put before its context.
    pub(crate) fn prepend(self, text: Option<String>) -> Self {
        let context = text.into_iter().chain(self.context).reduce(|head, tail| head + "\n" + &tail);
        Self { context, ..self }
    }

    pub fn shown(&self) -> impl Iterator<Item = &Pick> {
        self.picks.iter().filter(|pick| pick.outcome == Outcome::Shown)
    }
}
