//! Puts one past session to one entry's rules, step by step.
//!
//! Nothing was stopped then, so each step is recorded as one that went through.

use std::collections::{HashMap, HashSet};

use memkit_agent::ToolCall;
use memkit_agent::transcript::{PastCall, PastEvent, PastEventKind, Timeline, Transcript};
use memkit_core::{Entry, secrets, text};
use memkit_rules::{
    CallResult, CheckLedger, Checks, Ledger, Match, Passage, Response, Rule, Step, judge, shell,
};

use super::report::{Hit, Report};
use super::trees::Place;
use crate::step::{Detail, Origin};

/// The commands with which a rule is written or tried. They quote what it looks for.
const ABOUT_RULES: [&str; 4] = ["note", "cue", "edit", "why"];

pub(super) struct Replay<'a> {
    entry: &'a Entry,
    checks: &'a Checks<'a>,
    transcript: &'a Transcript,
    place: &'a Place<'a>,
    check_ledger: CheckLedger,
    /// The main agent's, and each subagent's.
    guard_ledgers: HashMap<Option<usize>, Ledger>,
    /// Whether a program read the replies. The end of a turn is then never held back.
    is_headless: bool,
    /// How many prompts there have been.
    turn: u32,
}

impl<'a> Replay<'a> {
    pub(super) fn new(
        entry: &'a Entry,
        checks: &'a Checks<'a>,
        transcript: &'a Transcript,
        place: &'a Place<'a>,
    ) -> Self {
        let (check_ledger, guard_ledgers) = Default::default();
        let is_headless = transcript.is_headless();
        Self { entry, checks, transcript, place, check_ledger, guard_ledgers, is_headless, turn: 0 }
    }

    /// The events whose keys are `counted` already, in a copy of the session, only set the scene.
    pub(super) fn run(mut self, timeline: &Timeline, counted: &HashSet<u64>) -> Report {
        let mut report = Report::default();
        let mut stops: Vec<(u32, Hit)> = Vec::new();
        let mut counted_turn = None;
        for event in &timeline.events {
            let evidence = self.play(event);
            if event.kind == PastEventKind::Compaction
                || event.key.is_some_and(|key| counted.contains(&key))
            {
                continue;
            }
            report.calls += usize::from(matches!(event.kind, PastEventKind::Call(_)));
            report.turns += usize::from(counted_turn.replace(self.turn) != Some(self.turn));
            if let Some(evidence) = evidence
                && stops.last().is_none_or(|(turn, _)| *turn != self.turn)
            {
                stops.push((self.turn, self.hit(event, evidence)));
            }
        }

        report.sessions = usize::from(report.turns > 0);
        report.stopped_sessions = usize::from(!stops.is_empty());
        for (turn, hit) in stops.into_iter().rev() {
            report.hits.push(Hit { turns_ago: Some((self.turn - turn) as usize), ..hit });
        }
        report
    }

    /// What matched, if the event would have been stopped.
    fn play(&mut self, event: &PastEvent) -> Option<String> {
        match &event.kind {
            PastEventKind::Prompt(text) => {
                self.turn += 1;
                self.put_to_checks(&Step::of_prompt(text, self.turn));
                None
            }
            PastEventKind::Call(call) => self.play_call(call, event.subagent),
            PastEventKind::Reply(_) if self.is_headless => None,
            PastEventKind::Reply(text) => self.put_to_checks(&Step::of_reply(text, self.turn)),
            PastEventKind::Compaction => {
                self.guard_ledgers.remove(&event.subagent);
                None
            }
        }
    }

    fn play_call(&mut self, past: &PastCall, subagent: Option<usize>) -> Option<String> {
        let PastCall { call, folder, is_failure } = past;
        let folder = folder.as_ref().unwrap_or(&self.place.launch);
        let origin = Origin { folder, subagent: None, turn: self.turn };
        let step = self.place.maker.step(call, origin, Detail::Checks);

        let by_check = self.put_to_checks(&step);
        let result = if *is_failure { CallResult::Failed } else { CallResult::Succeeded };
        self.check_ledger.record_result(&call.id, step.digest, result);
        let by_guard = self.put_to_guard(&step, subagent);
        if by_check.is_none() || is_about_rules(call) { by_guard } else { by_check }
    }

    fn put_to_checks(&mut self, step: &Step) -> Option<String> {
        let observed = self.checks.observe(step);
        let findings = self.check_ledger.judge(&observed);
        self.check_ledger.record(&observed, &[], Passage::LetThrough);
        let stop = findings.into_iter().find(|it| matches!(it.response, Response::Stop(_)))?;
        Some(stop.evidence)
    }

    fn put_to_guard(&mut self, step: &Step, subagent: Option<usize>) -> Option<String> {
        self.entry.when.guard?;
        let rules = [Rule::of(self.entry)];
        let ledger = self.guard_ledgers.entry(subagent).or_default();
        let breach = judge(&rules, Some(ledger), step).pop();
        ledger.observe(&rules, step);

        let guard = breach?.guard;
        let matched = match step.first_match(&self.entry.when)? {
            Match::Command(pattern) => format!("the command `{pattern}`"),
            Match::Path(pattern) => format!("a change to `{pattern}`"),
        };
        Some(format!("{}; guard: {guard}", secrets::mask(&matched)))
    }

    fn hit(&self, event: &PastEvent, evidence: String) -> Hit {
        let line = event.line.map_or(String::new(), |line| format!(":{line}"));
        let source = format!("session/{}{line}", self.transcript.id);
        let evidence = text::strip_controls(&evidence).into_owned();
        Hit { time: event.time, source, evidence, turns_ago: None }
    }
}

fn is_about_rules(call: &ToolCall) -> bool {
    let runs = |line, name| shell::line_runs(line, &format!("memkit {name}"));
    call.shell_lines().any(|line| ABOUT_RULES.iter().any(|name| runs(line, name)))
}
