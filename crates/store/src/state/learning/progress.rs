//! What the passes of one clone have read.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;
use memkit_core::Env;
use memkit_pack::Project;
use serde::{Deserialize, Serialize};

use super::PassLock;
use crate::folders;
use crate::state::file::read_json;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// A digest of each message that a model has answered for.
    pub read: BTreeSet<u64>,
    /// By session id, the length at which a transcript had no unread message.
    pub finished: BTreeMap<String, u64>,
    /// A digest of each note that a model has been asked to tend.
    pub tended: BTreeSet<u64>,
}

impl Progress {
    pub fn load(env: &Env, project: &Project) -> Self {
        read_json(&path(env, project)).unwrap_or_default()
    }

    pub fn save(&self, env: &Env, project: &Project, _: &PassLock) -> Result<()> {
        super::file::save(&path(env, project), self)
    }
}

fn path(env: &Env, project: &Project) -> PathBuf {
    folders::learning_folder(env, project).join("progress.json")
}
