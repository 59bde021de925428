//! The passes that the hook starts: one after another, until all is read or a limit is reached.

use std::time::{Duration, Instant};

use anyhow::Result;
use chrono::TimeDelta;
use memkit_agent::Agent;
use memkit_core::text;
use memkit_store::state::learning::{self, PassLock, Progress, Schedule, Turn, news, requests};

use super::answer::INSTRUCTIONS;
use super::messages::{History, Needed, UserMessage};
use super::outcome::ChangeKind;
use super::pass::{CLIENT_TOKENS, DIGEST_TOKENS, Pass, Questions, StartedBy, TEND_TOKENS};
use super::tend;
use crate::kit::Kit;

/// How long it waits for another project's passes, and for how long it starts its own.
const TIME_LIMIT: Duration = Duration::from_secs(15 * 60);
/// Messages from within this time are read first. The others are the backlog.
const RECENT: TimeDelta = TimeDelta::days(2);
/// The backlog and tending leave this part of the daily limit for what is said later that day.
const RESERVE_ONE_IN: usize = 3;
/// What is kept free for an answer, and the smallest digest that is worth a request.
const ANSWER_TOKENS: usize = 1000;
const MIN_DIGEST_TOKENS: usize = 300;
const SHORT_WORD_BYTES: usize = 12;

pub fn run(kit: &Kit, agent: &dyn Agent) -> Result<()> {
    let started = Instant::now();
    let Some(_turn) = Turn::take(kit.env, kit.project)? else { return Ok(()) };
    let Some(lock) = PassLock::take(kit.env, TIME_LIMIT)? else { return Ok(()) };
    let deadline = Instant::now() + TIME_LIMIT;
    while Instant::now() < deadline {
        // Pauses and the daily limit go by the time of each pass.
        let mut env = kit.env.clone();
        env.now += TimeDelta::minutes(started.elapsed().as_secs() as i64 / 60);
        // The user may withdraw their yes at any time.
        let project = kit.project.reloaded(&env);
        let kit = Kit { env: &env, project: &project, ..*kit };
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

    let outcome = match pass.run(&questions) {
        Ok(outcome) => outcome,
        // That is logged, and tending is paused. The backlog can go on.
        Err(_) if questions.digest.is_none() && is_tending_paused(pass) => return Ok(true),
        Err(error) => return Err(error),
    };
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
    // Recent messages may use all that is `left`, and the rest only what is `spare`.
    let left = limit.saturating_sub(spent);
    let spare = if spent == 0 { left } else { left.saturating_sub(limit / RESERVE_ONE_IN) };
    let digest = |messages: &[&'a UserMessage], tokens| {
        if !is_worth_asking(messages) {
            return None;
        }
        pass.digest(messages, room_for_digest(tokens, INSTRUCTIONS)?.min(DIGEST_TOKENS))
    };
    let reading = |digest| Questions { history, digest, tending: None };

    // Where one digest holds it all, it is read in the order in which it was said.
    let mut unread = history.unread();
    let oldest = digest(&unread, spare);
    if oldest.as_ref().is_some_and(|oldest| oldest.messages.len() == unread.len()) {
        return reading(oldest);
    }
    unread.retain(|message| message.time.is_some_and(|time| env.now - time < RECENT));
    if let Some(recent) = digest(&unread, left) {
        return reading(Some(recent));
    }
    // The answer for a note is about half as long as what is shown of it.
    if !is_tending_paused(pass)
        && let Some(room) = room_for_digest(spare, tend::INSTRUCTIONS)
        && let Some(tending) = pass.tending(TEND_TOKENS.min(room * 2 / 3))
    {
        return Questions { history, digest: None, tending: Some(tending) };
    }
    reading(oldest)
}

fn is_tending_paused(pass: &Pass) -> bool {
    let Kit { env, project, .. } = pass.kit;
    Schedule::load(env, project, pass.agent).tending.is_paused(env.now)
}

/// How large the digest of a request with these `instructions` may be, if it has `tokens` in all.
fn room_for_digest(tokens: usize, instructions: &str) -> Option<usize> {
    let room = tokens.checked_sub(CLIENT_TOKENS + text::tokens(instructions) + ANSWER_TOKENS)?;
    (room >= MIN_DIGEST_TOKENS).then_some(room)
}

/// Messages such as "yes" and "continue" wait until there is one with more to say.
fn is_worth_asking(messages: &[&UserMessage]) -> bool {
    let says_more = |words: String| {
        words.len() > SHORT_WORD_BYTES || !words.is_ascii() || words.contains(char::is_whitespace)
    };
    messages.iter().any(|message| says_more(message.whole()))
}
