//! The log of requests to a model, in all of the user's projects: for `stats`, `doctor` and the
//! daily limit.

use std::path::PathBuf;

use anyhow::Result;
use chrono::NaiveDateTime;
use memkit_core::{Env, hash, paths};
use memkit_pack::Project;
use serde::{Deserialize, Serialize};

use super::PassLock;
use crate::folders;
use crate::state::file::read_json;

/// Older requests leave the log.
const MAX_KEPT: usize = 1000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Request {
    pub time: NaiveDateTime,
    /// As [`clone_key`] gives it.
    pub clone: u64,
    /// The agent's id.
    pub agent: String,
    pub is_background: bool,
    /// How many of the user's messages it held. A request to tend notes has none.
    pub messages: usize,
    /// An estimate, if the client reported nothing.
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub dollars: Option<f64>,
    /// How many notes were written or tended.
    pub notes: usize,
    /// Why items of the answer were dropped.
    pub dropped: Vec<String>,
    /// Why the request came to nothing.
    pub failure: Option<String>,
}

pub fn clone_key(env: &Env, project: &Project) -> u64 {
    hash(paths::slashed(&folders::learning_folder(env, project)))
}

/// Oldest first.
pub fn all(env: &Env) -> Vec<Request> {
    read_json(&path(env)).unwrap_or_default()
}

/// Those that were made for any working tree of this clone, oldest first.
pub fn of_project(env: &Env, project: &Project) -> Vec<Request> {
    let key = clone_key(env, project);
    all(env).into_iter().filter(|request| request.clone == key).collect()
}

/// The tokens that count against the daily limit.
pub fn background_tokens_today(env: &Env) -> u64 {
    let counted =
        all(env).into_iter().filter(|it| it.is_background && it.time.date() == env.today());
    counted.map(|request| request.input_tokens + request.output_tokens).sum()
}

/// Logs a request before it is sent, so that it counts even if the pass is killed.
pub fn begin(env: &Env, request: &Request, _: &PassLock) -> Result<()> {
    let mut log = all(env);
    log.push(request.clone());
    super::file::save(&path(env), &&log[log.len().saturating_sub(MAX_KEPT)..])
}

/// Puts the outcomes of the latest requests in the place of what [`begin`] logged for them.
pub fn amend(env: &Env, latest: &[Request], _: &PassLock) -> Result<()> {
    let mut log = all(env);
    log.truncate(log.len().saturating_sub(latest.len()));
    log.extend_from_slice(latest);
    super::file::save(&path(env), &log)
}

fn path(env: &Env) -> PathBuf {
    env.state.join("learning.json")
}
