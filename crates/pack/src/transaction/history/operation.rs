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
    /// Whether the operation removed text for good, or a purge has since erased its text.
    pub is_erasure: bool,
    /// In the order of writing.
    pub(crate) steps: Vec<Step>,
    /// The folders that the operation created, the innermost first.
    pub(crate) folders: Vec<PathBuf>,
    /// Whether it was made in the background, or takes back one that was.
    #[serde(skip)]
    pub is_background: bool,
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
        if self.is_erasure {
            return Vec::new();
        }
        self.steps.iter().map(|step| step.name.as_str()).collect()
    }

    pub fn is_of_this_tree(&self) -> bool {
        self.elsewhere.is_none()
    }

    /// The operation, less its changes to `paths` and to what is inside them.
    pub fn without_files_in(&self, paths: &[PathBuf]) -> Self {
        let real: Vec<PathBuf> =
            paths.iter().filter_map(|path| memkit_core::paths::real(path)).collect();
        let mut rest = self.clone();
        rest.steps.retain(|step| !real.iter().any(|path| step.path.starts_with(path)));
        rest
    }

    /// Whether the operation added all of `lines` to some file.
    pub fn has_added(&self, lines: &[&str]) -> bool {
        self.steps
            .iter()
            .map(|step| step.delta.added_text())
            .any(|added| lines.iter().all(|&line| added.lines().any(|other| other == line)))
    }

    /// The operation without any text. It keeps where it changed the files that are still there, so
    /// that earlier changes to them can be undone.
    pub(super) fn erased(&self) -> Self {
        let mut erased = Self { is_erasure: true, folders: Vec::new(), ..self.clone() };
        if !self.is_erasure {
            erased.description.clear();
        }
        erased.steps.retain(|step| step.path.exists());
        for step in &mut erased.steps {
            step.delta.blank();
        }
        erased
    }

    /// Whether a purge has erased this operation, which is then shown nowhere.
    pub(super) fn is_erased(&self) -> bool {
        self.is_erasure && self.description.is_empty()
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
