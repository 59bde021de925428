//! Removes what is kept of an entry outside its files. Any project may have seen a global note, and
//! any worktree one of the agent's own, so this goes through them all.

use std::fs;
use std::path::{Path, PathBuf};

use memkit_core::{Env, disk};

use super::activity;
use super::file::REVIEW_PAGE;
use super::last_recall::LAST_RECALL;
use crate::folders;
use crate::sources::Scope;

/// The folders of all the journals.
pub fn journals(env: &Env) -> Vec<PathBuf> {
    projects(&env.state).map(|project| project.join(folders::JOURNAL)).collect()
}

/// Deletes all that has entries' text and can be made again, and takes the labels that `is_its`
/// accepts out of the logs.
pub fn erase(env: &Env, is_its: impl Fn(&str) -> bool) {
    for project in projects(&env.cache) {
        for scope in Scope::ALL {
            _ = fs::remove_dir_all(project.join(scope.folder()));
        }
    }
    for state in projects(&env.state).map(|project| project.join(folders::STATE)) {
        _ = fs::remove_file(state.join(LAST_RECALL.name));
        _ = fs::remove_file(state.join(REVIEW_PAGE.name));
        activity::scrub(&state, &is_its);
    }
}

fn projects(base: &Path) -> impl Iterator<Item = PathBuf> {
    disk::entries(&base.join(folders::PROJECTS)).map(|project| project.path())
}
