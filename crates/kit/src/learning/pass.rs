//! One pass with the user's own agent as the model: digest, ask, verify, apply.
//!
//! Messages count as read only after their notes are written, so a pass that fails loses none.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use memkit_agent::Agent;
use memkit_agent::headless::{Headless, IN_PASS_VARIABLE, ModelReply, ModelRequest, Usage};
use memkit_core::text;
use memkit_store::state::learning::requests::{self, Request};
use memkit_store::state::learning::{Backoff, PassLock, Progress, Schedule};
use serde_json::Value;

use super::answer::{self, Answer};
use super::apply::{self, for_answers};
use super::digest::{Digest, Size};
use super::messages::{History, Needed, UserMessage};
use super::outcome::Outcome;
use super::tend::{self, TendDigest};
use crate::kit::Kit;

/// The size of a digest, if no limit makes it smaller.
pub(super) const DIGEST_TOKENS: usize = 10_000;
/// A model misses more in a longer list. Each failure halves this, down to the least.
const MAX_MESSAGES: usize = 80;
const MIN_MESSAGES: usize = 10;
pub(super) const TEND_TOKENS: usize = 4000;
/// What a client adds to a request, with the schema.
pub(super) const CLIENT_TOKENS: usize = 800;
/// How long a command waits for another pass, and how long a pass for its model.
const PATIENCE: Duration = Duration::from_secs(5);
const TIME_LIMIT: Duration = Duration::from_secs(5 * 60);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum StartedBy {
    User,
    Hook,
}

pub(super) struct Pass<'a> {
    pub kit: Kit<'a>,
    pub agent: &'a dyn Agent,
    pub started_by: StartedBy,
    pub lock: &'a PassLock,
}

/// What one pass asks.
pub(super) struct Questions<'a> {
    pub history: &'a History,
    pub digest: Option<Digest<'a>>,
    pub tending: Option<TendDigest>,
}

/// `learn --run`: one pass for each of `agents` that has unread messages, with a digest of at most
/// `tokens`. An agent that fails doesn't keep the others from their turn.
pub fn run(kit: &Kit, agents: &[&dyn Agent], tokens: Option<usize>) -> Result<Outcome> {
    ensure!(kit.env.variable(IN_PASS_VARIABLE).is_none(), "a pass can't start another");
    let lock = lock_for_user(kit)?;
    let is_ready =
        |agent: &&&dyn Agent| agent.headless().is_some_and(|it| it.is_installed(kit.env));
    let tending_agent = agents.iter().find(is_ready).or(agents.first()).map(|agent| agent.id());

    let mut total = Outcome::default();
    let mut errors = Vec::new();
    for &agent in agents {
        let project = kit.project.reloaded(kit.env);
        let kit = Kit { project: &project, ..*kit };
        let pass = Pass { kit, agent, started_by: StartedBy::User, lock: &lock };
        let history =
            History::load(&kit, &[agent], &Progress::load(kit.env, &project), Needed::Unread);
        let digest = pass.digest(&history.unread(), tokens.unwrap_or(DIGEST_TOKENS));
        if agent.headless().is_none() && agents.iter().any(|other| other.headless().is_some()) {
            if digest.is_some() {
                (kit.warn)(&cannot_be_asked(agent));
            }
            continue;
        }
        let tending =
            if tending_agent == Some(agent.id()) { pass.tending(TEND_TOKENS) } else { None };
        match pass.run(&Questions { history: &history, digest, tending }) {
            Ok(outcome) => total.add(outcome),
            Err(error) => errors.push(error),
        }
    }

    let fatal = if total.read + total.tended == 0 { errors.pop() } else { None };
    for error in errors {
        (kit.warn)(&format!("{error:#}"));
    }
    fatal.map_or(Ok(total), Err)
}

/// The lock for a pass that somebody is waiting for.
pub(super) fn lock_for_user(kit: &Kit) -> Result<PassLock> {
    PassLock::take(kit.env, PATIENCE)?
        .context("another pass is running; try again in a few minutes")
}

impl Pass<'_> {
    /// `None` if there is no message.
    pub(super) fn digest<'m>(
        &self,
        messages: &[&'m UserMessage],
        tokens: usize,
    ) -> Option<Digest<'m>> {
        let failures = Schedule::load(self.kit.env, self.kit.project, self.agent).reading.failures;
        let most = MAX_MESSAGES.checked_shr(failures).unwrap_or(0).max(MIN_MESSAGES);
        (!messages.is_empty())
            .then(|| Digest::of(&self.kit, messages, Size { tokens, messages: most }))
    }

    /// `None` if no note needs it.
    pub(super) fn tending(&self, tokens: usize) -> Option<TendDigest> {
        let asked = Progress::load(self.kit.env, self.kit.project).tended;
        Some(tend::digest(&self.kit, &asked, tokens)).filter(|digest| !digest.keys.is_empty())
    }

    /// Counts as failed until it has succeeded, so that a kill leads to a pause too.
    pub(super) fn run(&self, questions: &Questions) -> Result<Outcome> {
        let Kit { env, project, .. } = self.kit;
        // No token is spent on an answer that couldn't be written.
        for_answers(&self.kit).preview(|kit, _| kit.pack().map(drop))?;
        if questions.digest.is_none() && questions.tending.is_none() {
            return Ok(Outcome::default());
        }
        let mut schedule = Schedule::load(env, project, self.agent);
        backoff_for(&mut schedule, questions).count_failure(env.now);
        schedule.save(env, project, self.agent, self.lock)?;

        let mut log = Vec::new();
        let outcome = self.ask_and_apply(questions, &mut log);
        if let (Err(error), Some(last)) = (&outcome, log.last_mut()) {
            last.failure = Some(text::truncate(&text::one_line(&format!("{error:#}")), 300));
        }
        requests::amend(env, &log, self.lock)?;
        let outcome = outcome?;
        *backoff_for(&mut schedule, questions) = Backoff::default();
        schedule.save(env, project, self.agent, self.lock)?;
        Ok(outcome)
    }

    fn ask_and_apply(&self, questions: &Questions, log: &mut Vec<Request>) -> Result<Outcome> {
        let Kit { env, project, .. } = self.kit;
        let mut progress = Progress::load(env, project);
        let mut answer = Answer::default();
        let messages = questions.digest.as_ref().map_or(&[][..], |digest| &digest.messages);
        if let Some(digest) = &questions.digest {
            let question = self.request(answer::INSTRUCTIONS, &digest.text, answer::schema());
            answer.notes = self.ask(&question, messages.len(), log)?.notes;
            questions.history.mark_read(&mut progress, &digest.keys());
        }
        if let Some(tending) = &questions.tending {
            // A clone may have written those notes, so nothing but `tend` is read of this answer.
            let question = self.request(tend::INSTRUCTIONS, &tending.text, tend::schema());
            match self.ask(&question, 0, log) {
                Ok(tended) => {
                    answer.tend = tended.tend;
                    progress.tended.extend(&tending.keys);
                }
                Err(error) if messages.is_empty() => return Err(error),
                Err(error) => (self.kit.warn)(&format!("no note was tended: {error:#}")),
            }
        }

        let applied = for_answers(&self.kit).apply(|kit, transaction| {
            if self.started_by == StartedBy::Hook {
                transaction.mark_background();
            }
            apply::apply(kit, transaction, messages, &answer)
        })?;
        progress.save(env, project, self.lock)?;

        let left = questions.history.unread().len() - messages.len();
        let outcome = Outcome { left, ..applied.outcome };
        for request in log.iter_mut() {
            request.notes =
                if request.messages > 0 { outcome.changes.len() } else { outcome.tended };
        }
        log[0].dropped.clone_from(&outcome.dropped);
        Ok(outcome)
    }

    fn request<'r>(
        &'r self,
        instructions: &'r str,
        input: &'r str,
        schema: Value,
    ) -> ModelRequest<'r> {
        let model = self.kit.project.config.learn_model.as_deref();
        ModelRequest { instructions, input, schema, model, time_limit: TIME_LIMIT }
    }

    /// Puts a `question` on so many `messages` to the model, and adds its cost to the `log`.
    fn ask(
        &self,
        question: &ModelRequest,
        messages: usize,
        log: &mut Vec<Request>,
    ) -> Result<Answer> {
        let ModelRequest { instructions, input, .. } = question;
        let Kit { env, project, .. } = self.kit;
        let mut request = Request {
            time: env.now,
            clone: requests::clone_key(env, project),
            agent: self.agent.id().to_owned(),
            is_background: self.started_by == StartedBy::Hook,
            messages,
            input_tokens: (CLIENT_TOKENS + text::tokens(instructions) + text::tokens(input)) as u64,
            failure: Some("the pass has not finished".into()),
            ..Request::default()
        };
        requests::begin(env, &request, self.lock)?;

        let reply = match self.client() {
            Ok(client) => client.ask(env, question),
            Err(error) => ModelReply { answer: Err(error), usage: Some(Usage::default()) },
        };
        if let Some(usage) = reply.usage {
            request.input_tokens = usage.input_tokens;
            (request.output_tokens, request.dollars) = (usage.output_tokens, usage.dollars);
        }
        let answer = reply.answer.and_then(Answer::parse);
        request.failure = answer.as_ref().err().map(|error| format!("{error:#}"));
        log.push(request);
        answer.with_context(|| {
            format!("{} gave no answer, so the next pass will ask again", self.agent.product())
        })
    }

    fn client(&self) -> Result<&'static dyn Headless> {
        let product = self.agent.product();
        let client = self.agent.headless().with_context(|| cannot_be_asked(self.agent))?;
        ensure!(client.is_installed(self.kit.env), "{product} is not on the PATH; add it there");
        Ok(client)
    }
}

fn backoff_for<'a>(schedule: &'a mut Schedule, questions: &Questions) -> &'a mut Backoff {
    if questions.digest.is_some() { &mut schedule.reading } else { &mut schedule.tending }
}

fn cannot_be_asked(agent: &dyn Agent) -> String {
    let product = agent.product();
    format!("{product} can't be asked without tools; run the set-up skill in it instead")
}
