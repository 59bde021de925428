//! The entries that a text brings up by its words: a prompt, a plan, or a subagent's task.

use std::cell::LazyCell;

use memkit_core::{Entry, ListKey, When};
use memkit_rank::condition::Prompt;
use memkit_rank::gate::Gate;
use memkit_rank::{Query, apart};
use memkit_store::{Purpose, Ranked, Ranking, Search, Store};

use crate::delivery::Delivery;
use crate::pick::{self, Outcome, Pick, Reason};

/// How many entries that missed are kept, for `why` to show.
const NEAR_MISSES: usize = 4;
/// This many more entries are ranked where there are told rules, most of which the agent has.
const TOLD_CANDIDATES: usize = 12;

#[derive(Clone, Copy)]
pub(crate) struct RankedText<'a> {
    pub words: &'a str,
    pub purpose: Purpose,
    pub gate: Gate,
}

impl<'a> RankedText<'a> {
    /// The prompt with this `number` in its session.
    pub(crate) fn of_prompt(store: &Store, words: &'a str, number: u32) -> Self {
        let gate = if number > 1 { Gate::follow_up } else { Gate::opening };
        Self { words, purpose: Purpose::Prompt, gate: gate(store.project.config.strictness) }
    }

    pub(crate) fn of_plan(store: &Store, words: &'a str) -> Self {
        Self { words, purpose: Purpose::Plan, gate: Gate::opening(store.project.config.strictness) }
    }
}

/// Offers what the text's words fire, and then what ranks high enough.
pub(crate) fn offer(delivery: &mut Delivery, text: RankedText) {
    let store = delivery.store;
    let max_shown = store.project.config.max_entries;
    let query = LazyCell::new(|| Query::with_purpose(text.words, text.purpose));
    let is_not_for = |entry: &Entry| {
        entry.when[ListKey::NotFor]
            .iter()
            .any(|words| apart::is_like(&query, words, &entry.all_words()))
    };
    let mut fired = fired(store, text);
    for pick in fired.iter_mut().filter(|pick| !matches!(pick.reason, Reason::Date(_))) {
        if is_not_for(&pick.entry) {
            pick.outcome = Outcome::NotFor;
        }
    }
    let told = store.told_count().min(TOLD_CANDIDATES);
    let limit = max_shown.saturating_add(fired.len() + told + NEAR_MISSES);
    let search = Search { purpose: text.purpose, ..Search::recallable(text.words, limit) };
    let Ranking { mut entries, focus } = store.search(&search);

    let against_gate = |ranked| Pick::of_ranked(ranked, |_| text.gate.threshold, usize::MAX);
    let mut excluded = against_gate(entries.extract_if(.., |hit| is_not_for(&hit.entry)).collect());
    excluded.retain(|pick| pick.outcome == Outcome::Wanted && !pick::has_copy(&fired, &pick.entry));
    for pick in &mut excluded {
        pick.outcome = Outcome::NotFor;
    }

    // An entry that fired still sets the standard for the others, but takes none of their places.
    let all = entries.clone();
    entries.retain(|ranked| !pick::has_copy(&fired, &ranked.entry));
    // The same goes for an entry that the agent has loaded, and for a told rule that it has.
    let is_known = |hit: &mut Ranked| {
        let is_listed = hit.entry.is_told() && delivery.context.was_shown(&hit.entry);
        hit.score >= text.gate.threshold && (is_listed || delivery.loaded.has(&hit.entry))
    };
    let known = against_gate(entries.extract_if(.., is_known).collect());
    // A told rule takes only a line, so those have places of their own.
    let (told, others) = entries.into_iter().partition(|hit| hit.entry.is_told());
    let ranked = [told, others]
        .map(|hits| Pick::of_ranked(hits, |hit| needed(hit, &all, text.gate), max_shown));

    delivery.offer(fired, &focus);
    delivery.offer(ranked.concat(), &focus);
    delivery.offer([known, excluded].concat(), &focus);
}

/// Offers a prompt's entries again, since some were withheld before its rewind was known.
pub(crate) fn offer_again(delivery: &mut Delivery, prompt: Option<&str>) {
    if let Some(prompt) = prompt {
        offer(delivery, RankedText::of_prompt(delivery.store, prompt, delivery.turn));
    }
}

/// The score that `hit` needs. It must come close to a better entry that matched one of the same
/// words, but doesn't compete with entries that matched other parts of the text.
fn needed(hit: &Ranked, all: &[Ranked], gate: Gate) -> f32 {
    let mut better = all.iter().take_while(|other| other.score > hit.score);
    let rival = better.find(|other| hit.words.iter().any(|word| other.words.contains(word)));
    rival.map_or(gate.threshold, |rival| gate.needed_behind(rival.score))
}

fn fired(store: &Store, text: RankedText) -> Vec<Pick> {
    // Most packs have no keyword and no condition, and then the text needn't be read for them.
    let prompt = LazyCell::new(|| Prompt::new(text.words));
    let fired = store.triggered(|triggers: &When| {
        if let Some(keyword) =
            triggers[ListKey::Keywords].iter().find(|word| prompt.wording.says(word))
        {
            return Some(Reason::Keyword(keyword.clone()));
        }
        if let Some(condition) = &triggers.condition
            && prompt.meets(condition, |term| store.is_common(term))
        {
            return Some(Reason::Condition(condition.clone()));
        }
        // Due dates are for the user's prompts, not for plans or subagents' tasks.
        let due = triggers.due?;
        (text.purpose == Purpose::Prompt && due <= store.env.today()).then_some(Reason::Date(due))
    });

    // What the text touches goes before what is merely due.
    let mut picks = Pick::of_fired(fired);
    picks.sort_by_key(|pick| matches!(pick.reason, Reason::Date(_)));
    picks
}
