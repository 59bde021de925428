//! What `init` found in the settings, kept outside the repository so that `uninstall` can tell the
//! user's own rules from ours.

use std::collections::BTreeMap;
use std::path::Path;

use memkit_core::Env;
use serde::{Deserialize, Serialize};

use super::file::{StateFile, read_json};
use crate::folders;

const FILE: StateFile<Receipt> = StateFile::named("init.json");

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Receipt {
    /// Each settings file's text before it was first changed, or `None` if it wasn't there.
    pub before: BTreeMap<String, Option<String>>,
    /// Whether the user chose to go without the hook.
    pub no_hooks: bool,
    /// Whether the user left the hook to the plugin.
    #[serde(default)]
    pub plugin: bool,
    /// Whether the user turned off the search for sources.
    #[serde(default)]
    pub no_sources: bool,
    /// The ids of the agents that the user chose.
    #[serde(default)]
    pub agents: Vec<String>,
}

impl Receipt {
    /// The receipt for the project at `root`, or an empty one.
    pub fn load(env: &Env, root: &Path) -> Self {
        FILE.load(env, root).unwrap_or_default()
    }

    /// The receipts of every project but the one at `root`.
    pub fn of_others(env: &Env, root: &Path) -> Vec<Self> {
        let current = folders::state_folder(env, root);
        let others = folders::state_folders(env).filter(|folder| *folder != current);
        others.filter_map(|folder| read_json(&folder.join(FILE.name))).collect()
    }

    /// Without a receipt `uninstall` still takes out all that is ours, so failing is no error.
    pub fn save(&self, env: &Env, root: &Path) {
        _ = FILE.save(env, root, self);
    }
}
