//! What `init` has added to the settings of the agents' sandboxes. These are the user's, and serve
//! all projects, so the record belongs to no project's receipt.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use memkit_core::{Env, private_folder};
use serde::{Deserialize, Serialize};

use super::file::read_json;

const FILE: &str = "sandboxes.json";

/// A part of a sandbox's settings.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Part {
    File,
    Table,
    List,
    /// An item of the list.
    Folder(String),
}

/// The parts that `init` has added to the file `settings`. `None` if there is no record.
pub fn added(env: &Env, settings: &Path) -> Option<BTreeSet<Part>> {
    load(env).remove(settings)
}

/// Sets what [`added`] returns.
pub fn set_added(env: &Env, settings: &Path, parts: Option<BTreeSet<Part>>) {
    let mut all = load(env);
    match parts {
        Some(parts) => all.insert(settings.to_owned(), parts),
        None => all.remove(settings),
    };
    if let (Ok(()), Ok(json)) = (private_folder(&env.state), serde_json::to_vec(&all)) {
        _ = fs::write(env.state.join(FILE), json);
    }
}

fn load(env: &Env) -> BTreeMap<PathBuf, BTreeSet<Part>> {
    read_json(&env.state.join(FILE)).unwrap_or_default()
}
