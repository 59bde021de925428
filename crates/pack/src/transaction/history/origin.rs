//! The working tree in which an operation was made. All those of a clone share one journal.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::own_folder::identity;
use crate::project::Project;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Origin {
    /// The top of the working tree, or with no repository the project's root.
    top: PathBuf,
    identity: String,
    /// Git's name for a linked worktree.
    worktree: Option<String>,
}

impl Origin {
    pub(super) fn of(project: &Project) -> Self {
        let top = project.checkout.as_ref().and_then(|checkout| checkout.top_of(&project.root));
        let top = top.unwrap_or(&project.root);
        Self { top: top.to_owned(), identity: identity(top), worktree: project.worktree() }
    }

    /// Whether this is the working tree `current`, which may have been renamed since, or moved to
    /// another disk. A copy is another tree.
    pub(super) fn is_same_tree(&self, current: &Self) -> bool {
        self.identity == current.identity
            || self.top == current.top
            || self.worktree == current.worktree && !self.top.exists()
    }

    pub(super) fn is_removed(&self) -> bool {
        identity(&self.top) != self.identity
    }

    /// Where `path` is, now that this working tree is `current`.
    pub(super) fn relocated(&self, path: &Path, current: &Self) -> PathBuf {
        path.strip_prefix(&self.top)
            .map_or_else(|_| path.to_owned(), |inside| current.top.join(inside))
    }
}
