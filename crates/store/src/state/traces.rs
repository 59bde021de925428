//! Removes what is kept of an entry outside its files. Any project may have seen a global note, and
//! any worktree one of the agent's own, so this goes through them all.

use std::fs;
use std::path::PathBuf;

use memkit_core::Env;

use super::activity;
use super::file::REVIEW_PAGE;
use super::last_recall::LAST_RECALL;
use crate::folders;
use crate::sources::Scope;

/// The folders of all the journals.
pub fn journals(env: &Env) -> Vec<PathBuf> {
    folders::of_all_projects(&env.state).map(|project| project.join(folders::JOURNAL)).collect()
}

/// Deletes every derived file that holds entries' text, and removes the labels that `is_erased`
/// accepts from the logs.
pub fn erase(env: &Env, is_erased: impl Fn(&str) -> bool) {
    for project in folders::of_all_projects(&env.cache) {
        for scope in Scope::ALL {
            _ = fs::remove_dir_all(project.join(scope.folder()));
        }
    }
    for state in folders::state_folders(env) {
        _ = fs::remove_file(state.join(LAST_RECALL.name));
        _ = fs::remove_file(state.join(REVIEW_PAGE.name));
        activity::scrub(&state, &is_erased);
    }
}
