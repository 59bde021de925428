//! Where a working tree and the main branch stand. This is read from git's own files.

use std::cell::LazyCell;

use memkit_core::{disk, limits};
use serde::{Deserialize, Serialize};

use crate::commit_id::CommitId;
use crate::git::{Checkout, read_pointer};
use crate::git_history::MAIN_NAMES;

#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Position {
    /// `None` if `HEAD` is detached.
    pub branch: Option<String>,
    pub commit: CommitId,
    pub main: Option<MainBranch>,
}

#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct MainBranch {
    pub name: String,
    /// Its commit here, and on the remote as of the last fetch.
    pub(super) tips: Vec<CommitId>,
}

impl Position {
    /// `None` before the first commit.
    pub fn of(checkout: &Checkout) -> Option<Self> {
        let commit_of = resolver(checkout);
        let branch = checkout.branch();
        let commit = match &branch {
            Some(branch) => commit_of(&format!("refs/heads/{branch}"))?,
            None => read_pointer(&checkout.git_dir().join("HEAD"))
                .and_then(|head| CommitId::parse(&head))
                .or_else(|| commit_of("HEAD"))?,
        };

        let default = read_pointer(&checkout.common.join("refs/remotes/origin/HEAD"));
        let default =
            default.as_deref().and_then(|to| to.strip_prefix("ref: refs/remotes/origin/"));
        let main = default.into_iter().chain(MAIN_NAMES).find_map(|name| {
            let places = ["refs/heads", "refs/remotes/origin"].into_iter();
            let mut tips: Vec<CommitId> =
                places.filter_map(|place| commit_of(&format!("{place}/{name}"))).collect();
            tips.dedup();
            (!tips.is_empty()).then(|| MainBranch { name: name.to_owned(), tips })
        });
        Some(Self { branch, commit, main })
    }

    pub(super) fn is_main(&self, branch: &str) -> bool {
        self.main.as_ref().is_some_and(|main| main.name == branch)
    }
}

/// The commit of a local branch.
pub(super) fn tip(checkout: &Checkout, branch: &str) -> Option<CommitId> {
    // A stored name must not lead out of git's folder.
    if branch.contains("..") {
        return None;
    }
    resolver(checkout)(&format!("refs/heads/{branch}"))
}

/// Gives the commit of a ref, such as `refs/heads/main`. Only a reftable makes this run git.
fn resolver(checkout: &Checkout) -> impl Fn(&str) -> Option<CommitId> {
    let packed = LazyCell::new(|| {
        if checkout.common.join("reftable").is_dir() {
            return checkout.run_git(&["show-ref", "--head"]).join("\n");
        }
        let bytes = disk::read_bytes(&checkout.common.join("packed-refs"), limits::LIST_BYTES);
        disk::decode(&bytes.unwrap_or_default()).to_string()
    });
    move |name| {
        let loose =
            read_pointer(&checkout.common.join(name)).and_then(|line| CommitId::parse(&line));
        loose.or_else(|| {
            let mut commits =
                packed.lines().filter_map(|line| line.strip_suffix(name)?.strip_suffix(' '));
            commits.find_map(CommitId::parse)
        })
    }
}
