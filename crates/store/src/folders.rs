//! Where each project's cache and state are kept, and the removal of what is no longer needed.
//! Nothing here is the only copy of anything, so no failure is an error.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use memkit_core::{Env, disk, hash, paths, private_folder};

/// The name of a project's folder under the state folder.
const STATE: &str = "state";
pub(crate) const JOURNAL: &str = "journal";
/// Holds a sub-folder for each project, under both the cache and the state folder.
const PROJECTS: &str = "projects";
/// The file beside a project's folders that holds the path of its root.
const ROOT_FILE: &str = "project";
/// The client deletes a transcript after this long, and the session can't be resumed then.
const SESSION_MAX_AGE: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// The folder `name` of the project at `root`, under the cache or the state folder `base`.
pub(crate) fn of_project(base: &Path, root: &Path, name: &str) -> PathBuf {
    base.join(PROJECTS).join(format!("{:016x}", hash(paths::slashed(root)))).join(name)
}

/// Each project's folder under the cache or the state folder `base`.
pub(crate) fn of_all_projects(base: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    disk::entries(&base.join(PROJECTS)).map(|entry| entry.path())
}

/// Tries to create a `folder` that [`of_project`] named, and returns it.
pub(crate) fn create(folder: PathBuf, root: &Path) -> PathBuf {
    if !folder.exists() && private_folder(&folder).is_ok() {
        _ = fs::write(folder.with_file_name(ROOT_FILE), root.to_string_lossy().as_bytes());
    }
    folder
}

/// A folder in a project's cache, created if need be.
pub fn cache_folder(env: &Env, root: &Path, name: &str) -> PathBuf {
    create(of_project(&env.cache, root, name), root)
}

/// Where the state of the project at `root` is, or would be.
pub(crate) fn state_folder(env: &Env, root: &Path) -> PathBuf {
    of_project(&env.state, root, STATE)
}

pub(crate) fn create_state_folder(env: &Env, root: &Path) -> PathBuf {
    create(state_folder(env, root), root)
}

/// The state folder of every project.
pub(crate) fn state_folders(env: &Env) -> impl Iterator<Item = PathBuf> {
    of_all_projects(&env.state).map(|project| project.join(STATE))
}

/// Where the journal of a project's changes is, or would be.
pub fn journal_folder(env: &Env, root: &Path) -> PathBuf {
    of_project(&env.state, root, JOURNAL)
}

/// Returns [`journal_folder`], after trying to create it.
pub fn create_journal_folder(env: &Env, root: &Path) -> PathBuf {
    create(journal_folder(env, root), root)
}

/// The folder with a file for each session, of whatever project.
pub(crate) fn sessions(env: &Env) -> PathBuf {
    env.state.join("sessions")
}

/// Deletes the caches and the state of projects that are gone, and the state of old sessions.
/// Whatever doesn't fit in `time_limit` is left for the next call.
pub fn clean_up(env: &Env, time_limit: Duration) {
    let started = Instant::now();
    let sessions = disk::entries(&sessions(env)).map(|entry| entry.path());
    for session in sessions.take_while(|_| started.elapsed() < time_limit / 2) {
        if is_old(&session) {
            _ = fs::remove_file(session);
        }
    }

    let projects = of_all_projects(&env.cache).chain(of_all_projects(&env.state));
    for project in projects.take_while(|_| started.elapsed() < time_limit) {
        if is_orphaned(&project) {
            _ = fs::remove_dir_all(project);
        }
    }
}

fn is_orphaned(project: &Path) -> bool {
    match fs::read_to_string(project.join(ROOT_FILE)) {
        Ok(root) => !Path::new(&root).exists(),
        // Another process may be creating it right now.
        Err(_) => is_old(project),
    }
}

fn is_old(path: &Path) -> bool {
    let modified = path.symlink_metadata().and_then(|metadata| metadata.modified());
    modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > SESSION_MAX_AGE))
}
