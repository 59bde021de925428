//! The passes that the hook starts: one after another, until all is read or a limit is reached.

use std::time::{Duration, Instant};

use anyhow::Result;
use chrono::TimeDelta;
use memkit_agent::Agent;
use memkit_core::text;
use memkit_store::state::learning::{self, PassLock, Progress, Schedule, news, requests};

use super::answer::INSTRUCTIONS;
use super::messages::{History, Needed, UserMessage};
use super::outcome::ChangeKind;
use super::pass::{CLIENT_TOKENS, DIGEST_TOKENS, Pass, Questions, StartedBy, TEND_TOKENS};
use super::tend;
use crate::kit::Kit;

/// No further pass starts after this long.
const TIME_LIMIT: Duration = Duration::from_secs(15 * 60);
/// Messages from within this time are read first. The others are the backlog.
const RECENT: TimeDelta = TimeDelta::days(2);
/// The backlog and tending leave this part of the daily limit for what is said later that day.
const RESERVE_ONE_IN: usize = 3;
/// What is kept free for an answer, and the smallest digest that is worth a request.
const ANSWER_TOKENS: usize = 1000;
const MIN_DIGEST_TOKENS: usize = 300;

pub fn run(kit: &Kit, agent: &dyn Agent) -> Result<()> {
    let Some(lock) = PassLock::try_take(kit.env)? else { return Ok(()) };
    let started = Instant::now();
    while started.elapsed() < TIME_LIMIT {
        // The user may withdraw their yes at any time.
        let project = kit.project.reloaded(kit.env);
        let kit = Kit { project: &project, ..*kit };
        let pass = Pass { kit, agent, started_by: StartedBy::Hook, lock: &lock };
        if !learning::may_start(kit.env, &project, agent) || !run_next(&pass)? {
            break;
        }
    }
    Ok(())
}

/// Runs a pass, and returns whether there was anything that it could ask.
fn run_next(pass: &Pass) -> Result<bool> {
    let Kit { env, project, .. } = pass.kit;
    let progress = Progress::load(env, project);
    let history = History::load(&pass.kit, &[pass.agent], &progress, Needed::Unread);
    let questions = questions(pass, &history);
    if questions.digest.is_none() && questions.tending.is_none() {
        let mut schedule = Schedule::load(env, project, pass.agent);
        if is_worth_asking(&history.unread()) || pass.tending(TEND_TOKENS).is_some() {
            schedule.mark_held_back(&history.transcripts, pass.agent, env.today());
        } else {
            schedule.mark_caught_up(&history.transcripts, pass.agent);
        }
        schedule.save(env, project, pass.agent, pass.lock)?;
        return Ok(false);
    }

    let outcome = pass.run(&questions)?;
    for change in outcome.changes.iter().filter(|change| change.kind != ChangeKind::ToldAgain) {
        news::add(env, project, &change.id);
    }
    Ok(true)
}

/// What the daily limit has room for: recent messages first, then tending, then the backlog.
fn questions<'a>(pass: &Pass, history: &'a History) -> Questions<'a> {
    let Kit { env, project, .. } = pass.kit;
    let limit = project.config.learn_tokens;
    let spent = requests::background_tokens_today(env) as usize;
    let left = limit.saturating_sub(spent);
    let spare = if spent == 0 { left } else { left.saturating_sub(limit / RESERVE_ONE_IN) };
    let digest = |messages: &[&'a UserMessage], tokens| {
        let room = room_for_digest(tokens, INSTRUCTIONS).filter(|_| is_worth_asking(messages))?;
        pass.digest(messages, room.min(DIGEST_TOKENS))
    };

    let unread = history.unread();
    let mut recent = unread.clone();
    recent.retain(|message| message.time.is_some_and(|time| env.now - time < RECENT));
    // Where one digest holds it all, it is read in the order in which it was said.
    let all = digest(&unread, spare);
    let is_whole = all.as_ref().is_some_and(|all| all.messages.len() == unread.len());
    let first = if is_whole { None } else { digest(&recent, left) };
    if is_whole || first.is_some() {
        return Questions { history, digest: first.or(all), tending: None };
    }
    // The answer for a note is about half as long as what is shown of it.
    let room = room_for_digest(spare, tend::INSTRUCTIONS).map(|room| room * 2 / 3);
    match room.and_then(|room| pass.tending(room.min(TEND_TOKENS))) {
        Some(tending) => Questions { history, digest: None, tending: Some(tending) },
        None => Questions { history, digest: all, tending: None },
    }
}

/// How large the digest of a request with these `instructions` may be, if it has `tokens` in all.
fn room_for_digest(tokens: usize, instructions: &str) -> Option<usize> {
    let room = tokens.checked_sub(CLIENT_TOKENS + text::tokens(instructions) + ANSWER_TOKENS)?;
    (room >= MIN_DIGEST_TOKENS).then_some(room)
}

/// Messages such as "yes" and "continue" wait until there is one with more to say.
fn is_worth_asking(messages: &[&UserMessage]) -> bool {
    let says_more = |words: String| !words.is_ascii() || words.contains(char::is_whitespace);
    messages.iter().any(|message| says_more(message.whole()))
}
