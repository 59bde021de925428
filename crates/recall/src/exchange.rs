//! An [`Exchange`]: one event in one session, with all that its handler reads and changes.

use memkit_agent::{Agent, Capabilities, Event};
use memkit_core::Entry;
use memkit_store::state::activity::{self, Stop, StopKind};
use memkit_store::state::context::ContextWindow;
use memkit_store::state::session::Session;
use memkit_store::{StandingRules, Store};

use crate::delivery::{Delivery, TOLD_UNITS};
use crate::loaded::Loaded;
use crate::reminders::Reminder;
use crate::render::Budget;
use crate::rule_news::notices::RuleNews;
use crate::transcript::facts::{Question, TranscriptFacts};

pub(crate) struct Exchange<'a> {
    pub store: &'a Store<'a>,
    pub agent: &'a dyn Agent,
    pub event: &'a Event,
    pub capabilities: Capabilities,
    pub facts: &'a TranscriptFacts,
    /// A copy of the session's state, which the engine saves once the reply is final.
    pub session: Session,
    /// What is left of the client's limit on a reply.
    pub room: Budget,
    /// The latest prompt, if it followed a rewind and so may have missed entries marked as shown.
    pub rewound_prompt: Option<&'a str>,
    pub reminders: Vec<Reminder>,
    /// Notices that the user gets whatever the settings.
    pub notices: Vec<String>,
    pub rule_news: Option<RuleNews>,
    /// What guards and checks have done, for `stats`.
    pub stops: Vec<Stop>,
    /// What the transcript would have to tell for the answer to be certain.
    pub questions: Vec<Question>,
}

impl<'a> Exchange<'a> {
    pub(crate) fn new(
        store: &'a Store,
        session: Session,
        agent: &'a dyn Agent,
        event: &'a Event,
        facts: &'a TranscriptFacts,
    ) -> Self {
        let capabilities = agent.info().capabilities;
        Self {
            store,
            agent,
            event,
            capabilities,
            facts,
            session,
            room: Budget { units: event.room, bytes: capabilities.context_bytes },
            rewound_prompt: None,
            reminders: Vec::new(),
            notices: Vec::new(),
            rule_news: None,
            stops: Vec::new(),
            questions: Vec::new(),
        }
    }

    /// The context window of the event's subagent, or else of the main conversation.
    pub(crate) fn context(&mut self) -> &mut ContextWindow {
        self.session.context(self.event.subagent.as_deref())
    }

    /// Counts what a rule has done. Several checks of one entry count as one.
    pub(crate) fn count(&mut self, rule: &Entry, kind: StopKind) {
        let stop = Stop { rule: activity::label(rule), kind };
        if !self.stops.contains(&stop) {
            self.stops.push(stop);
        }
    }

    /// What the agent has loaded by itself.
    pub(crate) fn loaded(&self) -> Loaded<'a> {
        Loaded::by(self.store, &self.session, self.agent, self.event)
    }

    /// The standing rules that the agent hasn't loaded by itself.
    pub(crate) fn standing_rules(&self) -> StandingRules {
        let loaded = self.loaded();
        self.store.standing_rules(|rule| !loaded.has(rule))
    }

    /// Starts a delivery of at most `units` to that context window.
    pub(crate) fn delivery(&mut self, units: usize) -> Delivery<'_> {
        let (loaded, budget, turn) =
            (self.loaded(), self.room.at_most(units), self.session.prompts);
        Delivery::new(loaded, self.context(), turn, budget)
    }

    /// Like [`Self::delivery`], with more room for told rules. All that a call fires must come at
    /// once, since the next such call may be too late.
    pub(crate) fn delivery_at_call(&mut self, units: usize) -> Delivery<'_> {
        let mut delivery = self.delivery(units + TOLD_UNITS);
        delivery.keep_for_told_beyond(units);
        delivery
    }
}
