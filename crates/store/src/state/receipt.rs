//! What `init` found in the settings, kept outside the repository so that `uninstall` can tell the
//! user's own rules from ours.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use memkit_core::{Env, own_file};
use memkit_pack::Project;
use serde::{Deserialize, Serialize};

use super::file::read_json;
use crate::folders::{self, RECEIPT};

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
    /// Whether `undo` has left no `init` of this user's in force.
    #[serde(default)]
    pub is_undone: bool,
}

impl Receipt {
    /// The receipt for the project's working tree, or an empty one.
    pub fn load(env: &Env, project: &Project) -> Self {
        Self::read(env, &folder_of(env, project), &project.root)
    }

    /// The receipt for the main checkout, if the project is in another working tree.
    pub(crate) fn of_main_checkout(env: &Env, project: &Project) -> Option<Self> {
        let root = project.main_root()?;
        Some(Self::read(env, &folders::receipt_folder(env, project, None), &root))
    }

    /// The receipt of `memkit --global init`.
    pub(crate) fn of_user(env: &Env) -> Self {
        read_json(&folders::state_folder(env, &env.config).join(RECEIPT)).unwrap_or_default()
    }

    /// The receipts of every other project or working tree that is still there.
    pub fn of_others(env: &Env, project: &Project) -> Vec<Self> {
        let own = [folder_of(env, project), folders::state_folder(env, &project.root)];
        let others = folders::state_folders(env)
            .filter(|folder| !own.contains(folder) && folders::has_root(folder));
        others.filter_map(|folder| read_json(&folder.join(RECEIPT))).collect()
    }

    /// Without a receipt `uninstall` still takes out all that is ours, so failing is no error.
    pub fn save(&self, env: &Env, project: &Project) {
        let folder = folders::create(folder_of(env, project), &project.root);
        folders::record_root(&folder, &project.root);
        let is_saved = serde_json::to_vec(self)
            .is_ok_and(|json| own_file::write(&folder.join(RECEIPT), json).is_ok());
        if is_saved && project.own_folder.is_some() {
            _ = fs::remove_file(older_file(env, &project.root));
        }
    }

    fn read(env: &Env, folder: &Path, root: &Path) -> Self {
        let older = || {
            let file = older_file(env, root);
            // One that is older than the directory is that of an earlier project at this path.
            let written = file.metadata().and_then(|file| file.modified()).ok()?;
            let created = root.metadata().and_then(|root| root.created()).unwrap_or(written);
            if created <= written { read_json(&file) } else { None }
        };
        read_json(&folder.join(RECEIPT)).or_else(older).unwrap_or_default()
    }
}

fn folder_of(env: &Env, project: &Project) -> PathBuf {
    folders::receipt_folder(env, project, project.worktree().as_deref())
}

/// Where format version 2 kept the receipt: by the project's path.
fn older_file(env: &Env, root: &Path) -> PathBuf {
    folders::state_folder(env, root).join(RECEIPT)
}
