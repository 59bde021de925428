//! Where each project's cache and state are kept, and the removal of what is no longer needed.
//! Nothing here is the only copy of anything, so no failure is an error.

use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use memkit_core::{Env, disk, hash, paths, private_folder};

/// The name of a project's folder under the state folder.
pub(crate) const STATE: &str = "state";
pub(crate) const JOURNAL: &str = "journal";
/// The folder with one for each project, under the cache and under the state folder.
pub(crate) const PROJECTS: &str = "projects";
/// The file beside a project's folders that says which project it is.
const OWNER: &str = "project";
/// The client deletes a transcript after this long, and the session can't be resumed then.
const SESSION_LIFE: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// The folder `name` of the project at `root`, under the cache or the state folder `base`.
pub(crate) fn of_project(base: &Path, root: &Path, name: &str) -> PathBuf {
    base.join(PROJECTS).join(format!("{:016x}", hash(paths::slashed(root)))).join(name)
}

/// Creates a folder that [`of_project`] named.
pub(crate) fn create(folder: &Path, root: &Path) {
    if !folder.exists() && private_folder(folder).is_ok() {
        _ = fs::write(folder.with_file_name(OWNER), root.to_string_lossy().as_bytes());
    }
}

/// A folder in a project's cache, created if need be.
pub fn cache_folder(env: &Env, root: &Path, name: &str) -> PathBuf {
    let folder = of_project(&env.cache, root, name);
    create(&folder, root);
    folder
}

/// The folder for what is kept about one project, created if need be.
pub(crate) fn state_folder(env: &Env, root: &Path) -> PathBuf {
    let folder = of_project(&env.state, root, STATE);
    create(&folder, root);
    folder
}

/// Where the journal of a project's changes is, or would be.
pub fn journal_folder(env: &Env, root: &Path) -> PathBuf {
    of_project(&env.state, root, JOURNAL)
}

/// The same, created if it can be.
pub fn create_journal_folder(env: &Env, root: &Path) -> PathBuf {
    let folder = journal_folder(env, root);
    create(&folder, root);
    folder
}

/// The folder with a file for each session, of whatever project.
pub(crate) fn sessions(env: &Env) -> PathBuf {
    env.state.join("sessions")
}

/// Deletes the caches and the state of projects that are gone, and the state of old sessions. What
/// it has no time for within `patience` waits for the next call.
pub fn clean_up(env: &Env, patience: Duration) {
    let started = Instant::now();
    let in_time = |_: &DirEntry| started.elapsed() < patience;
    for session in disk::entries(&sessions(env))
        .take_while(|_| started.elapsed() < patience / 2)
        .filter(is_old)
    {
        _ = fs::remove_file(session.path());
    }

    let projects =
        disk::entries(&env.cache.join(PROJECTS)).chain(disk::entries(&env.state.join(PROJECTS)));
    for project in projects.take_while(in_time).filter(is_orphaned) {
        _ = fs::remove_dir_all(project.path());
    }
}

fn is_orphaned(project: &DirEntry) -> bool {
    match fs::read_to_string(project.path().join(OWNER)) {
        Ok(root) => !Path::new(&root).exists(),
        // Another process may be creating it right now.
        Err(_) => is_old(project),
    }
}

fn is_old(entry: &DirEntry) -> bool {
    let Ok(modified) = entry.metadata().and_then(|metadata| metadata.modified()) else {
        return false;
    };
    modified.elapsed().is_ok_and(|age| age > SESSION_LIFE)
}
