//! Where each project's cache and state are kept, and the removal of what is no longer needed.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use memkit_core::{Env, hash, paths, private_folder};

/// The file in a project's folder that says which project it is.
const OWNER: &str = "project";
/// The client deletes a transcript after this long, and the session can't be resumed then.
const SESSION_LIFE: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// The folder `name` of the project at `root`, under the cache or the state folder `base`.
pub(crate) fn of_project(base: &Path, root: &Path, name: &str) -> PathBuf {
    base.join("projects").join(format!("{:016x}", hash(paths::slashed(root)))).join(name)
}

/// Creates a folder that [`of_project`] named. Failing is no error: nothing here is the only copy.
pub(crate) fn create(folder: &Path, root: &Path) {
    if !folder.exists() && private_folder(folder).is_ok() {
        drop(fs::write(folder.with_file_name(OWNER), root.to_string_lossy().as_bytes()));
    }
}

/// A folder in a project's cache, created if need be.
pub fn cache_folder(env: &Env, root: &Path, name: &str) -> PathBuf {
    let folder = of_project(&env.cache, root, name);
    create(&folder, root);
    folder
}

/// Deletes the caches and the state of projects that are gone, and the state of old sessions.
pub fn clean_up(env: &Env) {
    let inside = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten();
    let is_old = |entry: &fs::DirEntry| {
        entry
            .metadata()
            .and_then(|metadata| metadata.modified())
            .is_ok_and(|time| time.elapsed().is_ok_and(|age| age > SESSION_LIFE))
    };
    for project in inside(env.cache.join("projects")).chain(inside(env.state.join("projects"))) {
        if fs::read_to_string(project.path().join(OWNER))
            .map_or_else(|_| is_old(&project), |root| !Path::new(&root).exists())
        {
            drop(fs::remove_dir_all(project.path()));
        }
    }
    inside(env.state.join("sessions"))
        .filter(is_old)
        .for_each(|session| drop(fs::remove_file(session.path())));
}
