//! A [`Plan`] is a finished change that isn't written yet. What it shows is what it writes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use chrono::NaiveDateTime;

use super::disk::content::Content;
use super::disk::staging::{self, Rewrite};
use super::history::journal::Pending;
use super::history::operation::{Operation, Step};

pub struct Plan {
    pub(super) time: NaiveDateTime,
    pub(super) description: String,
    pub(super) undoes: Option<u64>,
    pub(super) is_erasure: bool,
    pub(super) is_background: bool,
    /// In the order of writing.
    pub(super) rewrites: Vec<Rewrite>,
    /// The files that were read and stay as they are, by their real paths.
    pub(super) consulted: Vec<(PathBuf, Content)>,
    pub(super) folders_to_prune: Vec<PathBuf>,
}

/// One file before and after. `None` means that it isn't there.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// The path from the pack's root.
    pub name: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Plan {
    pub fn changes(&self) -> Vec<Change> {
        let change = |Rewrite { name, before, after, .. }: &Rewrite| Change {
            name: name.clone(),
            before: before.text(),
            after: after.text(),
        };
        self.rewrites.iter().map(change).collect()
    }

    /// Whether every file that the plan was made from is still as it was read.
    pub(super) fn is_current(&self) -> bool {
        self.rewrites.iter().all(|rewrite| rewrite.before.is_at(&rewrite.path))
            && self.consulted.iter().all(|(path, content)| content.is_at(path))
    }

    pub(super) fn folders(&self) -> BTreeSet<&Path> {
        staging::folders_of(self.rewrites.iter().map(|rewrite| rewrite.path.as_path()))
    }

    /// The plan as the journal keeps it while it is written.
    pub(super) fn pending(&self, number: u64) -> Pending {
        let all = self.folders().into_iter().flat_map(Path::ancestors);
        let new: BTreeSet<&Path> = all.filter(|folder| !folder.exists()).collect();
        let operation = Operation {
            number,
            time: self.time,
            description: self.description.clone(),
            undoes: self.undoes,
            is_erasure: self.is_erasure,
            steps: self.rewrites.iter().map(Step::of).collect(),
            folders: new.into_iter().rev().map(Path::to_owned).collect(),
            is_background: self.is_background,
            elsewhere: None,
        };
        let before = self.rewrites.iter().map(|rewrite| rewrite.before.clone()).collect();
        Pending { operation, before }
    }
}
