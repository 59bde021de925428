//! The one way by which anything reaches the agent: skip what its context holds, fit the rest into
//! the budget, and mark what went in as shown.

use memkit_store::Focus;
use memkit_store::state::session::{Context, Session};

use crate::answer::Answer;
use crate::pick::{Outcome, Pick, Reason};
use crate::render::{Envelope, Topic};

pub(crate) struct Delivery<'a> {
    context: &'a mut Context,
    /// The number of the latest prompt.
    now: u32,
    envelope: Envelope,
    picks: Vec<Pick>,
}

impl<'a> Delivery<'a> {
    /// For a subagent, or with `None` the main conversation. `budget` is in UTF-16 units.
    pub(crate) fn new(session: &'a mut Session, subagent: Option<&str>, budget: usize) -> Self {
        Self {
            now: session.prompts,
            context: session.context(subagent),
            envelope: Envelope::new(budget),
            picks: Vec::new(),
        }
    }

    /// Adds the wanted `picks` that are news, and returns them all with their outcomes. A long
    /// entry is cut to the passage that `focus` finds.
    pub(crate) fn offer(&mut self, mut picks: Vec<Pick>, focus: &Focus) -> &[Pick] {
        for pick in &mut picks {
            if pick.outcome == Outcome::Wanted && self.holds(pick) {
                pick.outcome = Outcome::AlreadyShown;
            }
        }
        self.insist(picks, focus)
    }

    /// Like [`Self::offer`], even if the agent has seen them.
    pub(crate) fn insist(&mut self, mut picks: Vec<Pick>, focus: &Focus) -> &[Pick] {
        self.envelope.add_picks(&mut picks, focus);
        let start = self.picks.len();
        self.picks.extend(picks);
        &self.picks[start..]
    }

    /// Adds the `lines` and the `topics` of a briefing that are news.
    pub(crate) fn brief(&mut self, lines: &[String], topics: Vec<Topic>) {
        for line in lines {
            if self.claim(line) {
                self.envelope.add_line(line);
            }
        }

        let mut news = Vec::new();
        for topic in topics {
            if self.claim(&format!("{}{}", topic.entry.id.path, topic.entry.text())) {
                news.push(topic);
            }
        }
        self.picks.extend(self.envelope.add_topics(news));
    }

    /// Marks a part of a briefing as given, and tells whether it is given for the first time.
    pub(crate) fn claim(&mut self, part: &str) -> bool {
        let is_news = !self.context.was_briefed(part);
        self.context.mark_briefed(part);
        is_news
    }

    /// Whether the agent's context still has the entry.
    pub(crate) fn holds(&self, pick: &Pick) -> bool {
        match pick.reason {
            // A date stays due, so it doesn't fade: once a session is enough.
            Reason::Date(_) => self.context.shown_at(&pick.entry).is_some(),
            _ => self.context.holds(&pick.entry, self.now),
        }
    }

    pub(crate) fn context(&mut self) -> &mut Context {
        self.context
    }

    /// All that was offered so far.
    pub(crate) fn picks(&self) -> &[Pick] {
        &self.picks
    }

    pub(crate) fn finish(self) -> Answer {
        let answer =
            Answer { context: self.envelope.finish(), picks: self.picks, ..Answer::default() };
        for pick in answer.shown() {
            self.context.mark_shown(&pick.entry, self.now);
        }
        answer
    }
}
