//! What `init` found in the settings, kept outside the repository so that `uninstall` can tell the
//! user's own rules from ours.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use memkit_store::activity;
use serde::{Deserialize, Serialize};

use crate::Kit;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Receipt {
    /// Each settings file's text before it was first changed, or `None` if it wasn't there.
    pub before: BTreeMap<String, Option<String>>,
    /// Whether the user chose to go without the hook.
    pub no_hooks: bool,
}

fn file(kit: &Kit) -> PathBuf {
    activity::state_folder(kit.env, &kit.project.root).join("init.json")
}

impl Receipt {
    pub(crate) fn load(kit: &Kit) -> Self {
        fs::read(file(kit))
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default()
    }

    /// Without a receipt `uninstall` still takes out all that is ours, so failing is no error.
    pub(crate) fn save(&self, kit: &Kit) {
        drop(serde_json::to_vec(self).map(|bytes| fs::write(file(kit), bytes)));
    }
}
