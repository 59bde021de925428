//! The agents in which a project's hook has run. Each has an empty file, so that hooks that run at
//! once can't undo each other's record.

use std::fs;
use std::path::{Path, PathBuf};

use memkit_core::{Env, disk};

use crate::folders;

const PREFIX: &str = "ran-in-";

/// Their ids.
pub fn agents(env: &Env, root: &Path) -> Vec<String> {
    let files = disk::entries(&folders::of_project(&env.state, root, folders::STATE));
    files.filter_map(|file| Some(file.file_name().to_str()?.strip_prefix(PREFIX)?.into())).collect()
}

pub fn mark(env: &Env, root: &Path, agent: &str) {
    _ = fs::write(file(env, root, agent), "");
}

pub fn unmark(env: &Env, root: &Path, agent: &str) {
    _ = fs::remove_file(file(env, root, agent));
}

/// A project that has a hook of its own marks the agent again at its next start.
pub fn unmark_everywhere(env: &Env, agent: &str) {
    for project in disk::entries(&env.state.join(folders::PROJECTS)) {
        _ = fs::remove_file(project.path().join(folders::STATE).join(format!("{PREFIX}{agent}")));
    }
}

fn file(env: &Env, root: &Path, agent: &str) -> PathBuf {
    folders::state_folder(env, root).join(format!("{PREFIX}{agent}"))
}
