//! The folder outside the repository in which the user keeps what is theirs of one project: its
//! private entries, and a local pack.
//!
//! It is named by an id in git's own folder. So it is the same in every worktree and on every
//! branch, follows the repository when that moves, and can't be named by anything that is cloned.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use memkit_core::{Env, disk, hash, paths, private_folder};

use crate::git::Checkout;

const ID_FILE: &str = "memkit-id";
/// The file that records which directory a path-named folder belongs to. The path may be reused.
const MADE_FOR: &str = "made-for";
const ID_DIGITS: usize = 16;

#[derive(Clone, Debug)]
pub struct OwnFolder {
    pub path: PathBuf,
    /// `None` if git's folder has the id already, or there is no repository to keep one.
    claim: Option<Claim>,
    root: PathBuf,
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
        let by_path = base.join(name_by_path(root));
        let at = |path, claim| Self { path, claim, root: root.to_owned() };
        let Some((checkout, git)) = checkout.zip(checkout.and_then(Checkout::verified_common_dir))
        else {
            return at(by_path, None);
        };

        // A repository may have several projects.
        let inside = checkout.top_of(root).map(|top| paths::shown(top, root)).unwrap_or_default();
        let by_id = |id: &str| match inside.as_str() {
            "" => base.join(id),
            inside => base.join(format!("{id}-{:08x}", hash(inside) as u32)),
        };
        let file = git.join(ID_FILE);
        let known = read_id(&file);
        let id = known.clone().unwrap_or_else(|| first_id(&git));
        let claim = Claim { file, path: by_id(&id), id };
        // The project may be older than its repository.
        if is_made_for(&by_path, root) && !claim.path.exists() {
            return at(by_path, Some(claim));
        }
        at(claim.path.clone(), known.is_none().then_some(claim))
    }

    /// A second folder of this project, from a time when git's folder couldn't be found.
    pub fn stray(&self) -> Option<PathBuf> {
        let by_path = self.path.with_file_name(name_by_path(&self.root));
        (by_path != self.path && is_made_for(&by_path, &self.root)).then_some(by_path)
    }

    pub(crate) fn private(&self) -> PathBuf {
        self.path.join("private")
    }

    pub(crate) fn local(&self) -> PathBuf {
        self.path.join("local")
    }

    /// Hides the folder from other users, and from a repository around `~`. Call it before writing.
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

    /// Creates and claims the folder in advance, which a sandboxed command couldn't do.
    pub fn prepare(&self) {
        self.protect();
        _ = private_folder(&self.path);
        self.claim();
    }

    /// Saves the id in git's folder, once this folder exists, and returns whether that moved this
    /// folder. If a sandbox forbids the write, the same id is derived until a later command can.
    pub fn claim(&self) -> bool {
        if !self.path.exists() {
            return false;
        }
        let is_by_path = self.path.ends_with(name_by_path(&self.root));
        let Some(claim) = &self.claim else {
            if is_by_path {
                _ = fs::write(self.path.join(MADE_FOR), identity(&self.root));
            }
            return false;
        };
        let is_named = read_id(&claim.file).is_some()
            || fs::write(&claim.file, format!("{}\n", claim.id)).is_ok();
        is_by_path && is_named && fs::rename(&self.path, &claim.path).is_ok()
    }
}

fn name_by_path(root: &Path) -> String {
    format!("at-{:016x}", hash(paths::slashed(root)))
}

fn is_made_for(folder: &Path, root: &Path) -> bool {
    folder.exists()
        && fs::read_to_string(folder.join(MADE_FOR)).ok().is_none_or(|made| made == identity(root))
}

fn read_id(file: &Path) -> Option<String> {
    let id = disk::decode(&disk::read_bytes(file, 64).ok()?).trim().to_owned();
    (id.len() == ID_DIGITS && id.bytes().all(|digit| digit.is_ascii_hexdigit())).then_some(id)
}

fn first_id(git: &Path) -> String {
    format!("{:016x}", hash(paths::slashed(git) + &identity(git)))
}

/// What tells a folder from one that is later cloned to the same place.
fn identity(folder: &Path) -> String {
    let Ok(metadata) = folder.metadata() else { return String::new() };
    let created = metadata.created().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    let identity = created.unwrap_or_default().as_nanos().to_string();
    #[cfg(unix)]
    let identity = format!("{identity} {}", std::os::unix::fs::MetadataExt::ino(&metadata));
    identity
}
