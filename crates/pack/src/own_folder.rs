//! The folder outside the repository in which the user keeps what is theirs of one project: its
//! private entries, and a local pack.
//!
//! It is named by an id in git's own folder. So it is the same in every worktree and on every
//! branch, follows the repository when that moves, and can't be named by anything that is cloned.

use std::fs;
use std::path::{Path, PathBuf};

use memkit_core::{Env, disk, hash, paths, private_folder};

use crate::git::Checkout;

const ID_FILE: &str = "memkit-id";
const ID_DIGITS: usize = 16;

#[derive(Clone, Debug)]
pub struct OwnFolder {
    pub path: PathBuf,
    /// `None` if git's folder has the id already, or there is no repository to keep one.
    claim: Option<Claim>,
}

#[derive(Clone, Debug)]
struct Claim {
    file: PathBuf,
    id: String,
    /// The folder that goes by that id.
    path: PathBuf,
}

impl OwnFolder {
    pub(crate) fn find(env: &Env, root: &Path, checkout: Option<&Checkout>) -> Self {
        let base = paths::real(&env.data).unwrap_or_else(|| env.data.clone());
        let by_path = base.join(format!("at-{:016x}", hash(paths::slashed(root))));
        let Some((checkout, git)) = checkout.and_then(|one| Some((one, one.proven_folder()?)))
        else {
            return Self { path: by_path, claim: None };
        };

        // A repository may have several projects.
        let inside = checkout.top_of(root).map(|top| paths::shown(top, root)).unwrap_or_default();
        let by_id = |id: &str| match inside.as_str() {
            "" => base.join(id),
            inside => base.join(format!("{id}-{:08x}", hash(inside) as u32)),
        };
        let file = git.join(ID_FILE);
        if let Some(id) = read_id(&file) {
            return Self { path: by_id(&id), claim: None };
        }

        let id = first_id(&git);
        let claim = Claim { file, path: by_id(&id), id };
        // The project may be older than its repository.
        let path = if by_path.exists() { by_path } else { claim.path.clone() };
        Self { path, claim: Some(claim) }
    }

    pub(crate) fn private(&self) -> PathBuf {
        self.path.join("private")
    }

    pub(crate) fn local(&self) -> PathBuf {
        self.path.join("local")
    }

    /// Shuts out other users, and a repository around the home folder. Call it before writing.
    pub fn protect(&self) {
        if let Some(base) = self.path.parent() {
            Self::prepare_base(base);
        }
    }

    /// Creates the folder that holds those of all projects.
    pub fn prepare_base(base: &Path) {
        if !base.exists() && private_folder(base).is_ok() {
            _ = fs::write(base.join(".gitignore"), "*\n");
        }
    }

    /// Does now what a sandboxed command couldn't.
    pub fn prepare(&self) {
        self.protect();
        _ = private_folder(&self.path);
        self.claim();
    }

    /// Ties the folder to the repository for good, once it has anything. Where a sandbox keeps us
    /// out of git's folder, the same id is worked out again until a later command can.
    pub fn claim(&self) {
        let Some(claim) = self.claim.as_ref().filter(|_| self.path.exists()) else { return };
        if self.path == claim.path || fs::rename(&self.path, &claim.path).is_ok() {
            _ = fs::write(&claim.file, format!("{}\n", claim.id));
        }
    }
}

fn read_id(file: &Path) -> Option<String> {
    let id = disk::decode(&disk::read_bytes(file, 64).ok()?).trim().to_owned();
    (id.len() == ID_DIGITS && id.bytes().all(|digit| digit.is_ascii_hexdigit())).then_some(id)
}

/// It is made of what tells git's folder from one that is later cloned to the same place.
fn first_id(git: &Path) -> String {
    let metadata = git.metadata().ok();
    let created = metadata.as_ref().and_then(|metadata| metadata.created().ok());
    #[cfg(unix)]
    let created = (created, metadata.as_ref().map(std::os::unix::fs::MetadataExt::ino));
    format!("{:016x}", hash(format!("{git:?} {created:?}")))
}
