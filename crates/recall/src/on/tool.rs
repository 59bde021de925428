//! A tool call gets the entries whose `paths` or `commands` match it, and a note that names its
//! file or its command. A guard or a check may stop it instead.

use std::cmp::Reverse;

use memkit_agent::{ToolCall, Verdict};
use memkit_core::{ListKey, When};
use memkit_rules::{Checks, Match, Step};
use memkit_store::{Focus, Store};

use crate::answer::Answer;
use crate::candidates::{naming, ranked};
use crate::delivery::Delivery;
use crate::exchange::Exchange;
use crate::pick::{Pick, Reason};
use crate::step::{self, Detail, StepMaker};
use crate::{checks, guards, reminders, ruling, seed_guard};

const BUDGET: usize = 1200;

pub(crate) fn answer<'a>(exchange: &mut Exchange<'a>, call: &'a ToolCall) -> Answer {
    let Exchange { store, rewound_prompt, .. } = *exchange;
    let checks = checks::all(store);
    let maker = StepMaker::for_now(store.env, store.project);
    let step = step::of_call(exchange, &maker, call, detail_needed(store, &checks));
    let mut picks = fired(store, &step);
    if let Some(verdict) = seed_guard::protect_seed(exchange, call) {
        return Answer { verdict: Some(verdict), picks, ..Answer::default() };
    }

    let mut breaches = guards::breaches(exchange, &step, &picks);
    let judged = checks::judge(exchange, &checks, &step);
    breaches.extend(judged.breaches());
    judged.add_picks(&mut picks);
    let ruled = ruling::on_call(exchange, &breaches, &mut picks);
    let verdict = ruled.verdict.or_else(|| seed_guard::confirm_seed_change(exchange, &step));
    judged.record(exchange, ruling::passage(verdict.as_ref()));
    if matches!(verdict, Some(Verdict::Deny(_))) {
        picks.extend(ruled.picks);
        return Answer { verdict, picks, ..Answer::default() };
    }

    for file in step.changed_files() {
        if file.is_in_project() && !store.project.pack_or_default().holds(&file.real) {
            reminders::count_change(exchange, file.key());
        }
    }
    if !exchange.capabilities.has_context_before_calls {
        return Answer { verdict, ..Answer::default() };
    }

    let mut delivery = exchange.delivery_at_call(BUDGET);
    offer(&mut delivery, &step, picks, rewound_prompt);
    Answer { verdict, ..delivery.finish() }
}

/// Finding the files that a shell line changes reads the disk, so it is done only for a rule.
fn detail_needed(store: &Store, checks: &Checks) -> Detail {
    let is_path_guard = |when: &When| when.guard.is_some() && !when[ListKey::Paths].is_empty();
    if !checks.is_empty() {
        Detail::Checks
    } else if store.all_triggers().any(is_path_guard)
        || store.project.pack().is_some_and(|pack| pack.seed_file().is_some())
    {
        Detail::PathGuards
    } else {
        Detail::Triggers
    }
}

/// The notes for a call that has run, for an agent that takes none before.
pub(super) fn offer_afterwards(delivery: &mut Delivery, step: &Step) {
    offer(delivery, step, fired(delivery.store, step), None);
}

fn offer(delivery: &mut Delivery, step: &Step, fired: Vec<Pick>, rewound_prompt: Option<&str>) {
    delivery.offer(fired, &Focus::default());
    for (_, file) in &step.files {
        naming::offer_for_file(delivery, file);
    }
    ranked::offer_again(delivery, rewound_prompt);
    naming::offer_for_commands(delivery, step);
}

fn fired(store: &Store, step: &Step) -> Vec<Pick> {
    let mut fired = store.triggered(|when| match step.first_match(when)? {
        Match::Command(pattern) => Some(Reason::Command(pattern.to_owned())),
        Match::Path(pattern) => Some(Reason::Path(pattern.to_owned())),
    });
    // Of two copies of a note, the one with the stronger guard is kept.
    fired.sort_by_key(|fired| Reverse(if fired.replaces { None } else { fired.entry.when.guard }));
    Pick::of_fired(fired)
}
