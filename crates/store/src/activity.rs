//! Two bounded logs: what the hook added, for `stats`, and its faults, for `doctor`. Neither holds
//! any prompt text.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use chrono::{NaiveDate, NaiveDateTime};
use memkit_core::{Entry, Env, private_folder};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::folders;

/// A log that reaches this size replaces its one older part, and starts again.
const LOG_BYTES: u64 = 256 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Occasion {
    Prompt,
    Start,
    Tool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Event {
    pub day: NaiveDate,
    pub on: Occasion,
    pub tokens: usize,
    /// The [`label`] of each entry shown.
    pub shown: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Fault {
    pub time: NaiveDateTime,
    pub message: String,
}

/// What an entry is counted under. It outlasts a move to another line.
pub fn label(entry: &Entry) -> String {
    if !entry.id.is_whole_file() && entry.is_fact() {
        format!("{}: {}", entry.id.path, entry.title)
    } else {
        entry.id.path.clone()
    }
}

/// A folder for what is kept about one project. It is created if need be.
pub fn state_folder(env: &Env, root: &Path) -> PathBuf {
    let folder = folders::of_project(&env.state, root, "state");
    folders::create(&folder, root);
    folder
}

pub fn record(env: &Env, root: &Path, event: &Event) {
    append(&state_folder(env, root).join("activity.jsonl"), event);
}

pub fn events(env: &Env, root: &Path) -> Vec<Event> {
    read(&folders::of_project(&env.state, root, "state").join("activity.jsonl"))
}

pub fn fault_log(env: &Env) -> PathBuf {
    env.state.join("faults.jsonl")
}

pub fn record_fault(env: &Env, message: &str) {
    drop(private_folder(&env.state));
    append(&fault_log(env), &Fault { time: env.now, message: message.to_owned() });
}

pub fn faults(env: &Env) -> Vec<Fault> {
    read(&fault_log(env))
}

pub fn clear_faults(env: &Env) {
    parts(&fault_log(env)).iter().for_each(|part| drop(fs::remove_file(part)));
}

/// The older part of a log, then the newer.
fn parts(log: &Path) -> [PathBuf; 2] {
    [log.with_extension("old"), log.to_owned()]
}

fn append(log: &Path, value: &impl Serialize) {
    let (Ok(mut file), Ok(line)) =
        (OpenOptions::new().append(true).create(true).open(log), serde_json::to_string(value))
    else {
        return;
    };
    drop(file.write_all((line + "\n").as_bytes()));
    if file.metadata().is_ok_and(|metadata| metadata.len() > LOG_BYTES) {
        drop(fs::rename(log, &parts(log)[0]));
    }
}

fn read<T: DeserializeOwned>(log: &Path) -> Vec<T> {
    let bytes: Vec<u8> =
        parts(log).iter().flat_map(|part| fs::read(part).unwrap_or_default()).collect();
    bytes
        .split(|&byte| byte == b'\n')
        .filter_map(|line| serde_json::from_slice(line).ok())
        .collect()
}
