//! Whether a briefing has said that some of a project's notes want tending. It does so once.

use std::path::Path;

use memkit_core::Env;

use crate::folders;

const MARK: &str = "tending-suggested";

pub fn was_suggested(env: &Env, root: &Path) -> bool {
    folders::of_project(&env.state, root, folders::STATE).join(MARK).exists()
}

pub fn mark_suggested(env: &Env, root: &Path) {
    _ = std::fs::write(folders::state_folder(env, root).join(MARK), "");
}
