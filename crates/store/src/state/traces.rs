//! Removes what is kept of an entry outside its files. Any project may have seen a global note, and
//! any worktree one of the agent's own, so this goes through them all.

use std::path::PathBuf;

use anyhow::Result;
use memkit_core::Env;

use super::activity;
use super::file::REVIEW_PAGE;
use super::last_recall::LAST_RECALL;
use crate::folders;
use crate::sources::Scope;

/// The roots that are gone, of the journals that format version 2 kept by path. Any project may
/// have been moved from there.
pub fn stranded_roots(env: &Env) -> Vec<PathBuf> {
    let by_path =
        folders::of_all_projects(&env.state).filter(|folder| !folders::is_of_clone(folder));
    let with_journal = by_path.filter(|folder| folder.join(folders::JOURNAL).exists());
    with_journal
        .filter_map(|folder| folders::root_of(&folder))
        .filter(|root| !root.exists())
        .collect()
}

/// The folders of all the journals.
pub fn journals(env: &Env) -> Vec<PathBuf> {
    folders::of_all_projects(&env.state).map(|project| project.join(folders::JOURNAL)).collect()
}

/// Deletes every derived file that holds entries' text, and removes the labels that `is_erased`
/// accepts from the logs. It does as much as it can, and reports the first failure.
pub fn erase(env: &Env, is_erased: impl Fn(&str) -> bool) -> Result<()> {
    let mut outcomes = Vec::new();
    for project in folders::of_all_projects(&env.cache) {
        outcomes.extend(Scope::ALL.map(|scope| activity::delete(&project.join(scope.folder()))));
    }
    for state in folders::state_folders(env) {
        outcomes.push(activity::delete(&state.join(LAST_RECALL.name)));
        outcomes.push(activity::delete(&state.join(REVIEW_PAGE.name)));
        outcomes.push(activity::scrub(&state, &is_erased));
    }
    outcomes.into_iter().collect()
}
