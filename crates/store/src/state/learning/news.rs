//! The notes that background passes have written, until the hook has told the user. Each is an
//! empty file named by its short id, so that only one of several sessions can take it.

use std::fs;
use std::path::PathBuf;

use memkit_core::{Env, disk, own_file, private_folder};
use memkit_pack::Project;

use crate::folders;

pub fn add(env: &Env, project: &Project, short_id: &str) {
    let folder = folder(env, project);
    _ = private_folder(&folder).and_then(|()| own_file::write(&folder.join(short_id), ""));
}

pub fn has_any(env: &Env, project: &Project) -> bool {
    disk::entries(&folder(env, project)).next().is_some()
}

/// The short ids that nobody has taken yet.
pub fn take(env: &Env, project: &Project) -> Vec<String> {
    let taken =
        disk::entries(&folder(env, project)).filter(|it| fs::remove_file(it.path()).is_ok());
    taken.filter_map(|file| file.file_name().into_string().ok()).collect()
}

fn folder(env: &Env, project: &Project) -> PathBuf {
    folders::learning_folder(env, project).join("news")
}
