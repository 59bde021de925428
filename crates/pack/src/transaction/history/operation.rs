//! An [`Operation`]: one command's change, as the journal keeps it.

use std::path::PathBuf;

use super::origin::Origin;
use chrono::NaiveDateTime;
use serde::{Deserialize, Serialize};

use crate::transaction::disk::content::{Content, Digest};
use crate::transaction::disk::delta::Delta;
use crate::transaction::disk::staging::Rewrite;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Operation {
    /// Counts up from 1, and never changes.
    pub number: u64,
    pub time: NaiveDateTime,
    /// Such as `log: Moved the queue.`
    pub description: String,
    /// The number of the operation that this one took back.
    pub undoes: Option<u64>,
    /// Whether the operation removed text for good. Once finished, an erasure has no steps.
    pub is_erasure: bool,
    /// In the order of writing.
    pub(crate) steps: Vec<Step>,
    /// The folders that the operation created, the innermost first.
    pub(crate) folders: Vec<PathBuf>,
    /// The other working tree in which it was made, or `None` for this one.
    #[serde(skip)]
    pub(crate) elsewhere: Option<Origin>,
}

/// What became of one file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Step {
    pub name: String,
    pub path: PathBuf,
    pub before: Digest,
    pub after: Digest,
    pub(super) delta: Delta,
    pub mode: Option<u32>,
}

impl Operation {
    /// The changed files, as messages give them.
    pub fn files(&self) -> Vec<&str> {
        self.steps.iter().map(|step| step.name.as_str()).collect()
    }

    /// The operation, less its changes to `paths` and to what is inside them.
    pub fn without_files_in(&self, paths: &[PathBuf]) -> Self {
        let real: Vec<PathBuf> =
            paths.iter().filter_map(|path| memkit_core::paths::real(path)).collect();
        let mut rest = self.clone();
        rest.steps.retain(|step| !real.iter().any(|path| step.path.starts_with(path)));
        rest
    }

    /// The canonical paths of the files to which the operation added `words`, in any letter case.
    pub fn files_that_gained(&self, words: &str) -> impl Iterator<Item = PathBuf> {
        let words = words.to_lowercase();
        let has_them = move |step: &&Step| step.delta.added_text().to_lowercase().contains(&words);
        self.steps.iter().filter(has_them).map(|step| step.path.clone())
    }
}

impl Step {
    pub(crate) fn of(rewrite: &Rewrite) -> Self {
        let Rewrite { name, path, before, after, mode } = rewrite;
        Self {
            name: name.clone(),
            path: path.clone(),
            before: before.digest(),
            after: after.digest(),
            delta: Delta::between(&before.bytes, &after.bytes),
            mode: *mode,
        }
    }

    /// The file after this step, given the file before it.
    pub(super) fn forward(&self, before: &Content) -> Option<Content> {
        let after = Content { form: self.after.form, bytes: self.delta.apply(&before.bytes)? };
        (after.digest() == self.after).then_some(after)
    }

    /// The file before this step. `None` if `after` is not what the step left.
    pub(super) fn backward(&self, after: &Content) -> Option<Content> {
        if after.digest() != self.after {
            return None;
        }
        let bytes = self.delta.reversed().apply(&after.bytes)?;
        let before = Content { form: self.before.form, bytes };
        (before.digest() == self.before).then_some(before)
    }
}
