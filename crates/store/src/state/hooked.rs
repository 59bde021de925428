//! The agents in which a project's hook has run. Each has an empty file, so that hooks that run at
//! once can't undo each other's record.

use std::fs;
use std::path::{Path, PathBuf};

use memkit_core::{Env, disk};

use crate::folders;

const PREFIX: &str = "ran-in-";

/// The ids of the agents whose hook has run in the project at `root`.
pub fn agents(env: &Env, root: &Path) -> Vec<String> {
    let files = disk::entries(&folders::state_folder(env, root));
    files.filter_map(|file| Some(file.file_name().to_str()?.strip_prefix(PREFIX)?.into())).collect()
}

pub fn mark(env: &Env, root: &Path, agent: &str) {
    _ = fs::write(file(env, root, agent), "");
}

pub fn unmark(env: &Env, root: &Path, agent: &str) {
    _ = fs::remove_file(file(env, root, agent));
}

/// Unmarks `agent` in every project. One with a hook of its own marks it again at the next start.
pub fn unmark_everywhere(env: &Env, agent: &str) {
    for state in folders::state_folders(env) {
        _ = fs::remove_file(state.join(format!("{PREFIX}{agent}")));
    }
}

fn file(env: &Env, root: &Path, agent: &str) -> PathBuf {
    folders::create_state_folder(env, root).join(format!("{PREFIX}{agent}"))
}
