//! Where each project's cache and state are kept, and the removal of what is no longer needed.
//!
//! What can be made again is kept by the project's path. The journal and the receipts have no other
//! copy. They are kept by the clone, which they follow when it moves, and are never removed.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use memkit_core::{Env, disk, hash, own_file, paths, private_folder};
use memkit_pack::Project;

/// The name of a project's folder under the state folder.
const STATE: &str = "state";
pub(crate) const JOURNAL: &str = "journal";
pub(crate) const RECEIPT: &str = "init.json";

/// Holds a sub-folder for each project, under both the cache and the state folder.
const PROJECTS: &str = "projects";
/// How the name of such a sub-folder starts if it is a clone's, and not a path's.
const CLONE: &str = "clone-";
/// The file beside a project's folders that holds the path of its root.
const ROOT_FILE: &str = "project";
/// The client deletes a transcript after this long, and the session can't be resumed then.
const SESSION_MAX_AGE: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// The folder `name` of the project at `root`, under the cache or the state folder `base`.
pub(crate) fn of_project(base: &Path, root: &Path, name: &str) -> PathBuf {
    of_path(base, root).join(name)
}

fn of_path(base: &Path, root: &Path) -> PathBuf {
    base.join(PROJECTS).join(format!("{:016x}", hash(paths::slashed(root))))
}

/// Each project's folder under the cache or the state folder `base`.
pub(crate) fn of_all_projects(base: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    disk::entries(&base.join(PROJECTS)).map(|entry| entry.path())
}

/// Tries to create a `folder` that [`of_project`] named, and returns it.
pub(crate) fn create(folder: PathBuf, root: &Path) -> PathBuf {
    if !folder.exists() && private_folder(&folder).is_ok() {
        record_root(&folder, root);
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

/// The folder under the state folder that is the same for all working trees of a clone.
pub fn clone_state_folder(env: &Env, project: &Project) -> PathBuf {
    match &project.own_folder {
        Some(own) => env.state.join(PROJECTS).join(format!("{CLONE}{}", own.name())),
        None => of_path(&env.state, &project.root),
    }
}

/// Whether `folder` is the [`clone_state_folder`] of some clone.
pub fn is_clone_state_folder(env: &Env, folder: &Path) -> bool {
    folder.parent() == Some(&env.state.join(PROJECTS)) && is_of_clone(folder)
}

/// The folder `name` of the state that all working trees of a clone share.
pub(crate) fn in_clone(env: &Env, project: &Project, name: &str) -> PathBuf {
    clone_state_folder(env, project).join(name)
}

pub(crate) fn create_in_clone(env: &Env, project: &Project, name: &str) -> PathBuf {
    create(in_clone(env, project, name), &project.main_root().unwrap_or(project.root.clone()))
}

/// The folder of the receipt of the clone's main checkout, or of a linked `worktree`.
pub(crate) fn receipt_folder(env: &Env, project: &Project, worktree: Option<&str>) -> PathBuf {
    let mut folder = clone_state_folder(env, project).into_os_string();
    folder.extend(worktree.map(|name| std::ffi::OsString::from(format!("@{name}"))));
    PathBuf::from(folder).join(STATE)
}

/// Notes in a folder of a project's that its root is `root`.
pub(crate) fn record_root(folder: &Path, root: &Path) {
    _ = own_file::write(&folder.with_file_name(ROOT_FILE), root.to_string_lossy().as_bytes());
}

/// Whether the project of a `folder` is still where it was last seen.
pub(crate) fn has_root(folder: &Path) -> bool {
    folder.parent().and_then(root_of).is_some_and(|root| root.exists())
}

/// The root at which the `project` with this folder was last seen.
pub(crate) fn root_of(project: &Path) -> Option<PathBuf> {
    fs::read_to_string(project.join(ROOT_FILE)).ok().map(PathBuf::from)
}

pub(crate) fn is_of_clone(project: &Path) -> bool {
    project.file_name().is_some_and(|name| name.to_string_lossy().starts_with(CLONE))
}

/// Where the journal of a project's changes is, or would be.
pub fn journal_folder(env: &Env, project: &Project) -> PathBuf {
    clone_state_folder(env, project).join(JOURNAL)
}

/// Where a clone's learning passes keep their place.
pub(crate) fn learning_folder(env: &Env, project: &Project) -> PathBuf {
    clone_state_folder(env, project).join("learning")
}

/// The journal that format version 2 kept by the project's path, if there still is one.
pub fn older_journal_folder(env: &Env, project: &Project) -> Option<PathBuf> {
    let older = of_project(&env.state, &project.root, JOURNAL);
    (project.own_folder.is_some() && older.exists()).then_some(older)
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
        if is_orphaned(&project) && !has_journal_or_receipt(&project) {
            _ = fs::remove_dir_all(project);
        }
    }
}

fn is_orphaned(project: &Path) -> bool {
    match root_of(project) {
        Some(root) => !root.exists(),
        // Another process may be creating it right now.
        None => is_old(project),
    }
}

fn has_journal_or_receipt(project: &Path) -> bool {
    disk::entries(&project.join(JOURNAL)).next().is_some()
        || project.join(STATE).join(RECEIPT).exists()
}

fn is_old(path: &Path) -> bool {
    let modified = path.symlink_metadata().and_then(|metadata| metadata.modified());
    modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > SESSION_MAX_AGE))
}
