//! `UserPromptSubmit`: what a trigger fired, then ranked entries, a past conversation, observations.

use std::cell::LazyCell;

use memkit_core::{Triggers, limits, text};
use memkit_rank::condition::Prompt;
use memkit_rank::passage::Focus;
use memkit_store::{Conversations, Effort, Session, Store};

use crate::render::Block;
use crate::{Answer, Outcome, Pick, Reason};

/// How many entries that missed are kept, for `why` to show.
const NEAR_MISSES: usize = 4;
/// Kept free of the client's limit for a reminder.
const REMINDER_ROOM: usize = 400;

const OBSERVATIONS: usize = 3;
/// An observation is one line with no title or cues, so one rare word in it must be enough.
const OBSERVATION_GATE: f32 = 0.02;

/// The share of the question that a past passage must hold.
const PAST_GATE: f32 = 0.45;
/// How much unread transcript a prompt may index. The first build is left to `init` and `search`.
const CATCH_UP_BYTES: u64 = 2 << 20;
#[rustfmt::skip]
const POINTS_BACK: [&str; 44] = [
    " last time ", " last session ", " last week ", " last month ", " yesterday ", " the other day ", " days ago ", " weeks ago ", " a while ago ", " a while back ",
    " previously ", " previous session ", " previous conversation ", " earlier ", " did we ", " didnt we ", " had we ", " have we ", " havent we ", " were we ",
    " we discussed ", " we talked ", " we spoke ", " we decided ", " we agreed ", " we settled ", " we chose ", " we tried ", " we said ", " as discussed ",
    " you said ", " you suggested ", " you mentioned ", " i mentioned ", " you remember ", " remember when ", " remind me what ",
    " letztes mal ", " besprochen ", " dernière fois ", " minule ", "上次", "前回", "지난번",
];
/// The words of those phrases, which say nothing of the subject.
const POINTING_WORDS: &str = "last time session previous previously conversation earlier discuss talk spoke decide decision agree settle chose pick \
    suggest mention remember remind recall back end conclude day letztes besprochen dernière fois minule 上次 前回 지난번";

/// `current` is the id of the session that asks.
pub fn answer(store: &Store, session: &mut Session, prompt: &str, current: Option<&str>) -> Answer {
    let (config, now) = (&store.project.config, session.prompts);
    let mut answer = Answer::default();
    let fired = fired(store, prompt);
    let mut ranking =
        store.rank(prompt, config.max_entries.saturating_add(fired.len() + NEAR_MISSES));
    let (gate, best) = (ranking.gate, ranking.entries.first().map_or(0.0, |best| best.score));
    ranking.entries.retain(|ranked| {
        fired.iter().all(|pick| pick.entry.fingerprint() != ranked.entry.fingerprint())
    });
    let observations =
        memkit_store::observations(store.env, store.project, Some(prompt), OBSERVATIONS)
            .map_err(|problem| answer.problems.push(problem))
            .unwrap_or_default();
    let observation_gate = (OBSERVATION_GATE * config.strictness)
        .max(observations.first().map_or(0.0, |best| best.score * 0.6));
    let groups = [
        fired,
        Pick::gated(ranking.entries, |place| gate.needed(best, place), config.max_entries),
        past(store, prompt, current),
        Pick::gated(observations, |_| observation_gate, OBSERVATIONS),
    ];

    let (context, mut block) = (
        session.contexts.entry(String::new()).or_default(),
        Block::new(config.max_chars.min(limits::CLIENT_UNITS - REMINDER_ROOM)),
    );
    for (mut picks, focus) in groups.into_iter().zip([
        &ranking.focus,
        &ranking.focus,
        &Focus::default(),
        &Focus::default(),
    ]) {
        for pick in picks.iter_mut().filter(|pick| pick.outcome == Outcome::Wanted) {
            // A date stays due, so it doesn't fade: once a session is enough.
            if context.holds(&pick.entry, (!matches!(pick.reason, Reason::Date(_))).then_some(now))
            {
                pick.outcome = Outcome::AlreadyShown;
            }
        }
        block.fill(&mut picks, focus);
        answer.picks.extend(picks);
    }
    answer.shown().for_each(|pick| context.mark_shown(&pick.entry, now));
    Answer { context: block.finish(), ..answer }
}

fn fired(store: &Store, prompt: &str) -> Vec<Pick> {
    let prompt = LazyCell::new(|| Prompt::new(prompt));
    let fires = |triggers: &Triggers| {
        let keyword = || {
            triggers
                .keywords
                .iter()
                .find(|keyword| prompt.says(keyword))
                .cloned()
                .map(Reason::Keyword)
        };
        let condition = || {
            triggers
                .condition
                .clone()
                .filter(|condition| prompt.meets(condition, |term| store.is_common(term)))
                .map(Reason::Condition)
        };
        keyword()
            .or_else(condition)
            .or(triggers.due.filter(|&due| due <= store.env.today()).map(Reason::Date))
    };
    let mut picks = distinct(store.triggered(fires));
    // What the prompt touches goes before what is merely due.
    picks.sort_by_key(|pick| matches!(pick.reason, Reason::Date(_)));
    picks
}

/// Fired entries as picks, one for each text.
pub(crate) fn distinct(fired: Vec<(memkit_core::Entry, Reason, bool)>) -> Vec<Pick> {
    let mut seen = std::collections::HashSet::new();
    fired
        .into_iter()
        .filter(|fired| seen.insert(fired.0.fingerprint()))
        .map(|(entry, reason, replaces)| Pick::new(entry, reason, replaces))
        .collect()
}

/// The one best passage of a past conversation, if the prompt points at the past.
fn past(store: &Store, prompt: &str, current: Option<&str>) -> Vec<Pick> {
    let question = text::clip(prompt, 2000);
    let words = text::spaced_words(&question);
    if !store.project.config.sessions || !POINTS_BACK.iter().any(|phrase| words.contains(phrase)) {
        return Vec::new();
    }
    let found =
        Conversations::with(store.env, store.project, Effort::AtMost(CATCH_UP_BYTES), |all| {
            all.search(&question, POINTING_WORDS, 1, current, None)
        });
    let needed = PAST_GATE * store.project.config.strictness;
    let pick = |found: memkit_store::Passage| Pick {
        outcome: if found.coverage >= needed { Outcome::Wanted } else { Outcome::BelowGate },
        ..Pick::new(found.entry, Reason::Past { coverage: found.coverage, needed }, false)
    };
    found.unwrap_or_default().into_iter().map(pick).collect()
}
