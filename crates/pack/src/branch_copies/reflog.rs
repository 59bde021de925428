//! Follows an uncommitted entry through git's log of `HEAD`, which takes no git process.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::PathBuf;

use memkit_core::disk;
use serde::{Deserialize, Serialize};

use crate::git::Checkout;

/// An entry is committed, and git asked about it, long before this much has been logged.
const MAX_BYTES: u64 = 1 << 20;

/// A moment in one working tree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bookmark {
    pub top: PathBuf,
    /// Its [`Checkout::tree_mark`].
    mark: u64,
    /// The length of its log.
    bytes: u64,
}

/// Where an entry has gone that was in a working tree, uncommitted.
#[derive(Debug, PartialEq)]
pub(crate) struct Trail {
    /// The branch that should have it.
    pub branch: String,
    /// Whether a branch of that name was checked out again later. It may be a new one.
    pub has_returned: bool,
}

impl Bookmark {
    pub(crate) fn now_in(tree: &Checkout) -> Self {
        let bytes = tree.reflog().metadata().map_or(0, |file| file.len());
        Self { top: tree.top.clone(), mark: tree.tree_mark(), bytes }
    }

    /// The trail of an entry that was on `branch` at this moment. `None` if `tree` is another
    /// working tree, or if a stash or a reset may have taken the entry out.
    pub(crate) fn trail(&self, tree: &Checkout, branch: &str) -> Option<Trail> {
        if (&self.top, self.mark) != (&tree.top, tree.tree_mark()) {
            return None;
        }
        let mut bytes = Vec::new();
        if let Ok(mut file) = File::open(tree.reflog()) {
            file.seek(SeekFrom::Start(self.bytes)).ok()?;
            file.take(MAX_BYTES).read_to_end(&mut bytes).ok()?;
        }
        let log = disk::decode(&bytes);
        follow(branch, log.lines().filter_map(|line| Some(line.split_once('\t')?.1)))
    }
}

/// What is uncommitted goes along at each checkout, and stays at the first commit.
fn follow<'a>(start: &'a str, messages: impl Iterator<Item = &'a str>) -> Option<Trail> {
    let (mut current, mut committed_on, mut has_returned) = (start, None, false);
    for message in messages {
        if let Some(names) = message.strip_prefix("checkout: moving from ") {
            current = names.rsplit(' ').next()?;
            has_returned |= committed_on == Some(current);
        } else if message.starts_with("commit") {
            committed_on.get_or_insert(current);
        } else if message.starts_with("reset") {
            return None;
        }
    }
    Some(Trail { branch: committed_on.unwrap_or(current).to_owned(), has_returned })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_goes_along_until_it_is_committed() {
        let (to_fix, to_main) =
            ("checkout: moving from main to fix", "checkout: moving from fix to main");
        for (messages, expected) in [
            (&[][..], Some("main")),
            (&[to_fix], Some("fix")),
            (&[to_fix, to_main], Some("main")),
            (&[to_fix, "commit: Mend", to_main, "commit (amend): Tidy"], Some("fix")),
            (&["commit: Mend", to_fix, "reset: moving to HEAD"], None),
            (&["reset: moving to HEAD", to_fix], None),
        ] {
            let branch = follow("main", messages.iter().copied()).map(|trail| trail.branch);
            assert_eq!(branch.as_deref(), expected, "{messages:?}");
        }
    }
}
