//! Runs an operation: to see what it would change, or to change it.

use anyhow::{Result, bail};
use chrono::NaiveDateTime;

use super::draft::Transaction;
use super::lock::Lock;
use super::plan::{Change, CommitError, Plan};
use crate::pack::Pack;

/// How often an operation starts over because somebody else changed one of its files.
const ATTEMPTS: usize = 10;

/// What an operation returned, and what it changed.
pub struct Applied<T> {
    pub outcome: T,
    pub changes: Vec<Change>,
}

/// Runs `operation`, and returns its outcome and its plan. Nothing is written.
pub fn preview<T>(
    pack: &Pack,
    now: NaiveDateTime,
    operation: impl Fn(&mut Transaction) -> Result<T>,
) -> Result<(T, Plan)> {
    let mut transaction = Transaction::new(pack, now);
    let outcome = operation(&mut transaction)?;
    Ok((outcome, transaction.finish()))
}

/// Runs `operation` under the pack's lock, and writes its changes. If an editor changes one of the
/// files meanwhile, `operation` runs again on the new text.
pub fn apply<T>(
    pack: &Pack,
    now: NaiveDateTime,
    operation: impl Fn(&mut Transaction) -> Result<T>,
) -> Result<Applied<T>> {
    let root = &pack.site().root;
    let lock = Lock::take(root)?;
    for _ in 0..ATTEMPTS {
        let (outcome, plan) = preview(pack, now, &operation)?;
        match plan.commit_with(&lock) {
            Ok(()) => return Ok(Applied { outcome, changes: plan.changes() }),
            Err(CommitError::Outdated) => {}
            Err(CommitError::Failed(error)) => return Err(error),
        }
    }
    bail!(
        "another program keeps changing the files in {}; nothing was written, so try again",
        root.display()
    )
}
