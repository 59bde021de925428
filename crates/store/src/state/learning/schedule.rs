//! Whether a pass may run in the background, and whether one is due. The hook and the pass that it
//! starts both ask here.

use std::path::PathBuf;

use anyhow::Result;
use chrono::{NaiveDate, NaiveDateTime, TimeDelta};
use memkit_agent::Agent;
use memkit_agent::headless::IN_PASS_VARIABLE;
use memkit_agent::transcript::Transcript;
use memkit_core::{Env, hash};
use memkit_pack::{Level, Project};
use serde::{Deserialize, Serialize};

use super::PassLock;
use crate::state::file::read_json;
use crate::{agents, folders, sources};

/// The pause after a first failure. Each further one doubles it.
const FIRST_PAUSE: TimeDelta = TimeDelta::minutes(10);
const LONGEST_PAUSE: TimeDelta = TimeDelta::days(2);

/// The state of one agent's passes in one clone.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Schedule {
    /// Of the requests to read messages. No background pass starts during its pause.
    pub reading: Backoff,
    /// Of those to tend notes, which hold up nothing else.
    pub tending: Backoff,
    /// A digest of the transcripts' lengths when a pass last left nothing that it could read.
    caught_up: Option<u64>,
    /// The day on which the daily limit held back some of that.
    pub held_back_on: Option<NaiveDate>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Backoff {
    /// How many requests in a row have failed.
    pub failures: u32,
    pub paused_until: Option<NaiveDateTime>,
}

/// Why no pass may run in the background.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    AgentCannotBeAsked,
    BrokenSettings,
    NoConsent,
    SessionsOff,
    ProjectOff,
    WithinPass,
    NotSetUp,
}

/// `None` if the user has agreed to background passes for this project and this agent.
pub fn refusal(env: &Env, project: &Project, agent: &dyn Agent) -> Option<Refusal> {
    let config = &project.config;
    let has_pack = project.level() == Level::Project && project.pack().is_some();
    if agent.headless().is_none() {
        Some(Refusal::AgentCannotBeAsked)
    } else if !config.broken.is_empty() {
        Some(Refusal::BrokenSettings)
    } else if config.learn != Some(true) {
        Some(Refusal::NoConsent)
    } else if !config.sessions {
        Some(Refusal::SessionsOff)
    } else if project.is_off_in(&project.root) {
        Some(Refusal::ProjectOff)
    } else if env.variable(IN_PASS_VARIABLE).is_some() {
        Some(Refusal::WithinPass)
    } else if !has_pack || !agents::is_set_up(env, project, agent) {
        Some(Refusal::NotSetUp)
    } else {
        None
    }
}

pub fn is_allowed_in_background(env: &Env, project: &Project, agent: &dyn Agent) -> bool {
    refusal(env, project, agent).is_none()
}

/// Whether a background pass is allowed, and isn't paused after a failure.
pub fn may_start(env: &Env, project: &Project, agent: &dyn Agent) -> bool {
    is_allowed_in_background(env, project, agent)
        && !Schedule::load(env, project, agent).reading.is_paused(env.now)
}

/// Whether a background pass may start, and may find unread messages.
pub fn is_due(env: &Env, project: &Project, agent: &dyn Agent) -> bool {
    if !may_start(env, project, agent) {
        return false;
    }
    let schedule = Schedule::load(env, project, agent);
    let transcripts = sources::transcripts_within_deadline(env, project);
    schedule.caught_up != Some(lengths_digest(&transcripts, agent))
        || schedule.held_back_on.is_some_and(|day| day != env.today())
}

impl Schedule {
    pub fn load(env: &Env, project: &Project, agent: &dyn Agent) -> Self {
        read_json(&path(env, project, agent)).unwrap_or_default()
    }

    pub fn save(
        &self,
        env: &Env,
        project: &Project,
        agent: &dyn Agent,
        _: &PassLock,
    ) -> Result<()> {
        super::file::save(&path(env, project, agent), self)
    }

    /// No pass is due until one of `transcripts` changes.
    pub fn mark_caught_up(&mut self, transcripts: &[Transcript], agent: &dyn Agent) {
        self.caught_up = Some(lengths_digest(transcripts, agent));
        self.held_back_on = None;
    }

    /// Like [`Self::mark_caught_up`], but only until the day after `today`.
    pub fn mark_held_back(
        &mut self,
        transcripts: &[Transcript],
        agent: &dyn Agent,
        today: NaiveDate,
    ) {
        self.mark_caught_up(transcripts, agent);
        self.held_back_on = Some(today);
    }
}

impl Backoff {
    /// Counts a failure, and pauses for twice as long as after the last.
    pub fn count_failure(&mut self, now: NaiveDateTime) {
        let pause = FIRST_PAUSE * (1 << self.failures.min(10));
        self.failures += 1;
        self.paused_until = Some(now + pause.min(LONGEST_PAUSE));
    }

    pub fn is_paused(&self, now: NaiveDateTime) -> bool {
        self.paused_until.is_some_and(|time| now < time)
    }
}

/// The same in any order.
fn lengths_digest(transcripts: &[Transcript], agent: &dyn Agent) -> u64 {
    let own = transcripts.iter().filter(|file| file.format.agent().id == agent.id());
    own.map(|file| hash(format!("{} {}", file.id, file.metadata.len()))).fold(0, u64::wrapping_add)
}

fn path(env: &Env, project: &Project, agent: &dyn Agent) -> PathBuf {
    folders::learning_folder(env, project).join(format!("schedule-{}.json", agent.id()))
}
