//! What `init` found in the settings, kept outside the repository so that `uninstall` can tell the
//! user's own rules from ours.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use memkit_core::Env;
use serde::{Deserialize, Serialize};

use crate::folders;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Receipt {
    /// Each settings file's text before it was first changed, or `None` if it wasn't there.
    pub before: BTreeMap<String, Option<String>>,
    /// Whether the user chose to go without the hook.
    pub no_hooks: bool,
    /// Whether they chose that no sources be looked for.
    #[serde(default)]
    pub no_sources: bool,
}

impl Receipt {
    /// The receipt for the project at `root`, or an empty one.
    pub fn load(env: &Env, root: &Path) -> Self {
        let bytes = fs::read(file(env, root)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    /// Without a receipt `uninstall` still takes out all that is ours, so failing is no error.
    pub fn save(&self, env: &Env, root: &Path) {
        if let Ok(bytes) = serde_json::to_vec(self) {
            _ = fs::write(file(env, root), bytes);
        }
    }
}

fn file(env: &Env, root: &Path) -> PathBuf {
    folders::state_folder(env, root).join("init.json")
}
