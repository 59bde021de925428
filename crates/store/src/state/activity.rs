//! Two bounded logs: what the hook added, for `stats`, and its faults, for `doctor`. Neither holds
//! any prompt text, and a line that can't be written is lost.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use chrono::{NaiveDate, NaiveDateTime};
pub use memkit_agent::Phase;
use memkit_core::{Entry, Env, SourceId, private_folder};
use memkit_pack::branch_copies;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::folders;

/// A log is rotated at this size. One older file is kept.
const LOG_BYTES: u64 = 256 << 10;
const ACTIVITY_LOG: &str = "activity.jsonl";

/// What the hook did at one event.
#[derive(Debug, Serialize, Deserialize)]
pub struct Activity {
    pub day: NaiveDate,
    pub on: Phase,
    pub tokens: usize,
    /// The [`label`] of each entry shown.
    pub shown: Vec<String>,
    /// What guards and checks did.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stops: Vec<Stop>,
}

/// A stop by one rule, or what came of an earlier one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stop {
    /// The [`label`] of the rule.
    pub rule: String,
    pub kind: StopKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StopKind {
    /// A call was refused, or the end of a turn was held back.
    Stopped,
    /// The user was asked.
    Asked,
    /// The agent answered a stop with the very same call, or ended its turn with the same breach.
    /// At most one follows each `Stopped`. After the others, it changed the call or dropped it.
    SentAgain,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct HookError {
    pub time: NaiveDateTime,
    pub message: String,
}

impl Activity {
    fn labels(&self) -> impl Iterator<Item = &str> {
        self.shown.iter().chain(self.stops.iter().map(|stop| &stop.rule)).map(String::as_str)
    }
}

/// The name under which an entry is counted. It stays the same if the entry moves to another line,
/// and on every branch.
pub fn label(entry: &Entry) -> String {
    let path = branch_copies::origin(entry).unwrap_or_else(|| entry.id.path.clone());
    if entry.id.source == SourceId::Documents && !entry.group.is_empty() {
        format!("{path}: {} > {}", entry.group, entry.title)
    } else if (entry.is_fact() || entry.when.can_stop()) && !entry.id.is_whole_file() {
        format!("{path}: {}", entry.title)
    } else {
        path
    }
}

pub fn record(env: &Env, root: &Path, activity: &Activity) {
    _ = append(&folders::create_state_folder(env, root).join(ACTIVITY_LOG), activity);
}

/// All that is recorded of the project at `root`, oldest first.
pub fn recorded(env: &Env, root: &Path) -> Vec<Activity> {
    read(&folders::state_folder(env, root).join(ACTIVITY_LOG))
}

/// Takes the labels that `is_gone` accepts out of the log of the project at `root`.
pub fn scrub_project(env: &Env, root: &Path, is_gone: impl Fn(&str) -> bool) -> Result<()> {
    scrub(&folders::state_folder(env, root), is_gone)
}

/// Like [`scrub_project`], for the project with this `state` folder.
pub(super) fn scrub(state: &Path, is_gone: impl Fn(&str) -> bool) -> Result<()> {
    rewrite(state, &is_gone, |activity| {
        activity.shown.retain(|label| !is_gone(label));
        activity.stops.retain(|stop| !is_gone(&stop.rule));
    })
}

/// Has what was counted under the label `old` count under `new`.
pub fn relabel(env: &Env, root: &Path, old: &str, new: &str) {
    let rename = |activity: &mut Activity| {
        let rules = activity.stops.iter_mut().map(|stop| &mut stop.rule);
        for label in activity.shown.iter_mut().chain(rules).filter(|label| *label == old) {
            new.clone_into(label);
        }
    };
    _ = rewrite(&folders::state_folder(env, root), |label| label == old, rename);
}

/// Writes the log anew with each event changed, if it has a label that `is_affected`.
fn rewrite(
    state: &Path,
    is_affected: impl Fn(&str) -> bool,
    change: impl Fn(&mut Activity),
) -> Result<()> {
    let log = state.join(ACTIVITY_LOG);
    let mut all: Vec<Activity> = read(&log);
    if !all.iter().flat_map(Activity::labels).any(is_affected) {
        return Ok(());
    }
    delete(&rotated(&log))?;
    delete(&log)?;
    for activity in &mut all {
        change(activity);
        _ = append(&log, activity);
    }
    Ok(())
}

/// Deletes a file or a folder, and fails if it is still there.
pub(super) fn delete(path: &Path) -> Result<()> {
    let deleted = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
    if !path.exists() {
        return Ok(());
    }
    deleted.with_context(|| format!("can't delete {}", path.display()))
}

pub fn fault_log(env: &Env) -> PathBuf {
    env.state.join("faults.jsonl")
}

pub fn record_fault(env: &Env, message: &str) {
    _ = private_folder(&env.state);
    _ = append(&fault_log(env), &HookError { time: env.now, message: message.to_owned() });
}

pub fn faults(env: &Env) -> Vec<HookError> {
    read(&fault_log(env))
}

pub fn clear_faults(env: &Env) {
    remove(&fault_log(env));
}

fn remove(log: &Path) {
    _ = fs::remove_file(rotated(log));
    _ = fs::remove_file(log);
}

fn rotated(log: &Path) -> PathBuf {
    log.with_extension("old")
}

fn append(log: &Path, value: &impl Serialize) -> io::Result<()> {
    let line = serde_json::to_string(value)? + "\n";
    let mut file = OpenOptions::new().append(true).create(true).open(log)?;
    // One write, so that the lines of hooks that run at once don't mix.
    file.write_all(line.as_bytes())?;
    if file.metadata()?.len() > LOG_BYTES {
        fs::rename(log, rotated(log))?;
    }
    Ok(())
}

fn read<T: DeserializeOwned>(log: &Path) -> Vec<T> {
    let mut bytes = fs::read(rotated(log)).unwrap_or_default();
    bytes.extend(fs::read(log).unwrap_or_default());
    let lines = bytes.split(|&byte| byte == b'\n');
    lines.filter_map(|line| serde_json::from_slice(line).ok()).collect()
}
