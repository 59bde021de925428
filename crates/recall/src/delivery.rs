//! The one way by which anything reaches the agent: skip what its context holds, fit the rest into
//! the budget, and mark what went in as shown.

use std::collections::HashSet;
use std::ops::Range;

use memkit_core::Entry;
use memkit_pack::tree::{Tree, WalkLimit};
use memkit_store::state::context::ContextWindow;
use memkit_store::{Focus, StandingRules, Store, ToldRule};

use crate::answer::Answer;
use crate::loaded::Loaded;
use crate::pick::{Outcome, Pick, Reason};
use crate::render::{self, Budget, Envelope, Topic};

/// Only this many picks are checked for missing files, since no more ever fit.
const MAX_CHECKED: usize = 40;
/// The budget for a list of told rules. The rest come at their moments.
pub(crate) const TOLD_UNITS: usize = 4000;

pub(crate) struct Delivery<'a> {
    pub store: &'a Store<'a>,
    pub context: &'a mut ContextWindow,
    /// The number of the latest prompt.
    pub turn: u32,
    pub loaded: Loaded<'a>,
    tree: Tree<'a>,
    envelope: Envelope,
    pub picks: Vec<Pick>,
}

impl<'a> Delivery<'a> {
    pub(crate) fn new(
        loaded: Loaded<'a>,
        context: &'a mut ContextWindow,
        turn: u32,
        budget: Budget,
    ) -> Self {
        let store = loaded.store;
        Self {
            store,
            context,
            turn,
            tree: Tree::of(store.env, store.project, WalkLimit::Hook),
            loaded,
            envelope: Envelope::new(budget),
            picks: Vec::new(),
        }
    }

    /// Adds the wanted `picks` that the agent hasn't seen, and returns all with their outcomes. A
    /// long entry is cut to the passage that `focus` finds.
    pub(crate) fn offer(&mut self, mut picks: Vec<Pick>, focus: &Focus) -> &[Pick] {
        for pick in picks.iter_mut().filter(|pick| pick.outcome == Outcome::Wanted) {
            if self.loaded.has(&pick.entry) {
                pick.outcome = Outcome::Loaded;
            } else if self.holds(pick) {
                pick.part = self.unseen_part(pick, focus);
                if pick.part.is_none() {
                    pick.outcome = Outcome::AlreadyShown;
                }
            }
        }
        self.mark_stale(&mut picks);
        self.envelope.add_picks(&mut picks, focus);
        self.record(picks)
    }

    /// The part of a cut entry that matches `focus` better than the parts already shown.
    fn unseen_part(&self, pick: &Pick, focus: &Focus) -> Option<Range<usize>> {
        if focus.is_empty() || pick.entry.is_told() {
            return None;
        }
        let seen = self.context.passages(&pick.entry, self.turn).filter(|seen| !seen.is_empty())?;
        render::unseen_part(&pick.entry, &seen, focus)
    }

    /// Adds the standing rules not yet shown. None is cut, and those with no room are named.
    pub(crate) fn add_rules(&mut self, rules: StandingRules) {
        let StandingRules { mut fitting, mut left_out, .. } = rules;
        fitting.retain(|rule| self.context.passages(rule, self.turn).is_some());
        left_out.retain(|rule| self.claim(&rule.id.to_string()));

        let mut picks: Vec<Pick> =
            fitting.into_iter().map(|rule| Pick::new(rule, Reason::Always)).collect();
        self.mark_stale(&mut picks);
        self.picks.extend(self.envelope.add_rules(picks, &left_out));
    }

    /// Lists the first of the told `rules` that the agent lacks, and leaves room for `topics`. No
    /// more of them are read than that takes.
    pub(crate) fn add_told(&mut self, rules: Vec<ToldRule>, topics: &[Topic]) {
        let Self { store, context, loaded, turn, .. } = self;
        let mut seen = HashSet::new();
        let lacking = rules.into_iter().filter_map(|rule| store.read_rule(rule)).filter(|rule| {
            !loaded.has(rule) && !context.holds(rule, *turn) && seen.insert(rule.fingerprint())
        });
        for rule in self.envelope.add_first_told(lacking, TOLD_UNITS, topics) {
            let reason = if rule.when.always { Reason::Always } else { Reason::Briefing };
            self.picks.push(Pick { outcome: Outcome::Shown, ..Pick::new(rule, reason) });
        }
    }

    /// Keeps all of the budget beyond `units` for told rules.
    pub(crate) fn keep_for_told_beyond(&mut self, units: usize) {
        self.envelope.keep_for_told_beyond(units);
    }

    /// Limits everything that is added from here on to `units`.
    pub(crate) fn limit(&mut self, units: usize) {
        self.envelope.limit(units);
    }

    /// Adds the wanted `picks` as the reason for a stop: in full, and even if the agent has seen
    /// them.
    pub(crate) fn force(&mut self, mut picks: Vec<Pick>) {
        self.mark_stale(&mut picks);
        self.envelope.add_in_full(&mut picks, &Focus::default());
        self.record(picks);
    }

    fn record(&mut self, picks: Vec<Pick>) -> &[Pick] {
        let start = self.picks.len();
        self.picks.extend(picks);
        &self.picks[start..]
    }

    /// Marks picks that name a missing file, except the call's own file, which it may be creating.
    fn mark_stale(&self, picks: &mut [Pick]) {
        let wanted = picks.iter_mut().filter(|pick| pick.outcome == Outcome::Wanted);
        for pick in wanted.filter(|pick| !pick.entry.is_told()).take(MAX_CHECKED) {
            let is_of_call = |file: &&str| match &pick.reason {
                Reason::Path(name) | Reason::Names(name) => name == file,
                _ => false,
            };
            let missing = self.tree.missing(&pick.entry).find(|file| !is_of_call(file));
            pick.missing_file = missing.map(str::to_owned);
        }
    }

    /// Adds the lines of a briefing that weren't given before.
    pub(crate) fn add_lines(&mut self, lines: &[String]) {
        for line in lines {
            if self.claim(line) {
                self.envelope.add_line(line);
            }
        }
    }

    /// Adds the topics of a briefing that weren't given before.
    pub(crate) fn add_topics(&mut self, mut topics: Vec<Topic>) {
        topics
            .retain(|topic| self.claim(&format!("{}{}", topic.entry.id.path, topic.entry.text())));
        self.picks.extend(self.envelope.add_topics(topics));
    }

    /// Marks a part of a briefing as given, and tells whether it is given for the first time.
    pub(crate) fn claim(&mut self, part: &str) -> bool {
        let is_new = !self.context.was_briefed(part);
        self.context.mark_briefed(part);
        is_new
    }

    /// Whether the agent's context still has the entry.
    pub(crate) fn holds(&self, pick: &Pick) -> bool {
        match pick.reason {
            _ if self.loaded.has(&pick.entry) => true,
            _ if pick.entry.is_told() && self.has_added(&pick.entry) => true,
            // A date stays due, so it doesn't fade: once a session is enough.
            Reason::Date(_) => self.context.was_shown(&pick.entry),
            _ => self.context.holds(&pick.entry, self.turn),
        }
    }

    fn has_added(&self, entry: &Entry) -> bool {
        let mut added = self.picks.iter().filter(|pick| pick.outcome == Outcome::Shown);
        added.any(|pick| pick.entry.fingerprint() == entry.fingerprint())
    }

    pub(crate) fn finish(self) -> Answer {
        let answer =
            Answer { context: self.envelope.finish(), picks: self.picks, ..Answer::default() };
        for pick in answer.shown() {
            self.context.mark_shown(&pick.entry, pick.part.clone(), self.turn);
        }
        answer
    }
}
