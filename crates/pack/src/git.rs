//! The repository around a project, read from git's own files. Running git would be too slow.

use std::path::{Path, PathBuf};

use memkit_core::{disk, paths};

const POINTER_BYTES: u64 = 4096;

#[derive(Clone, Debug)]
pub struct Checkout {
    /// The top of the working tree in use.
    pub top: PathBuf,
    /// The top of the main one, which differs in a worktree.
    pub main: PathBuf,
}

impl Checkout {
    pub(crate) fn find(start: &Path) -> Option<Self> {
        let top = start.ancestors().find(|folder| paths::is_present(&folder.join(".git")))?;
        Some(Self { top: top.to_owned(), main: main_of(top).unwrap_or_else(|| top.to_owned()) })
    }

    /// The one of its two tops that holds `path`.
    pub(crate) fn top_of(&self, path: &Path) -> Option<&Path> {
        [&self.top, &self.main].into_iter().map(PathBuf::as_path).find(|top| path.starts_with(top))
    }

    /// The tops of all the repository's working trees.
    pub(crate) fn worktrees(&self) -> Vec<PathBuf> {
        let mut tops = vec![self.main.clone()];
        for record in disk::entries(&self.main.join(".git/worktrees")) {
            if let Some(dot_git) = follow(&record.path(), "gitdir") {
                tops.extend(paths::normalize(&dot_git).parent().map(Path::to_owned));
            }
        }
        tops
    }
}

/// The main working tree, if `top` is a linked one. There `.git` is a file that names git's record
/// of it, in `MAIN/.git/worktrees/NAME`.
fn main_of(top: &Path) -> Option<PathBuf> {
    let dot_git = top.join(".git");
    let record = top.join(pointer(&dot_git)?.strip_prefix("gitdir:")?.trim());

    // The record must point back, or any folder could claim to be a worktree.
    if paths::real(&follow(&record, "gitdir")?)? != dot_git {
        return None;
    }
    let common = paths::real(&follow(&record, "commondir")?)?;
    if !common.ends_with(".git") || !paths::real(&record)?.starts_with(&common) {
        return None;
    }
    common.parent().map(Path::to_owned)
}

/// Where the file `name` in `folder` points.
fn follow(folder: &Path, name: &str) -> Option<PathBuf> {
    Some(folder.join(pointer(&folder.join(name))?))
}

/// The one line of a file in which git points at another.
fn pointer(file: &Path) -> Option<String> {
    Some(disk::decode(&disk::read_bytes(file, POINTER_BYTES).ok()?).trim().to_owned())
}
