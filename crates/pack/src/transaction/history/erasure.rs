//! An [`Erasure`]: the operations, in every journal, that hold some text which is to go for good.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::journal::Journal;
use super::operation::Step;
use super::trace::Trace;

pub struct Erasure {
    /// Each journal, with the numbers of its operations that hold the text.
    journals: Vec<(Journal, Vec<u64>)>,
    count: usize,
}

impl Erasure {
    /// Looks for `seed` in all of the first of `journals`, which is the project's own, and in what
    /// the others have of the files in `folders`.
    pub fn find(journals: Vec<Journal>, folders: &[PathBuf], seed: &Trace) -> Self {
        let operations: Vec<_> = journals.iter().map(Journal::operations).collect();
        let is_ours = |step: &Step| folders.iter().any(|folder| step.path.starts_with(folder));

        let mut trace = seed.clone();
        let mut held = vec![Vec::new(); journals.len()];
        let mut count = 0;
        // One project may have moved what another wrote, so the second pass can find more.
        for index in (0..journals.len()).chain(0..journals.len()) {
            for operation in &operations[index] {
                let steps = operation.steps.iter().filter(|step| index == 0 || is_ours(step));
                let steps: Vec<&Step> = steps.collect();
                let holds_it = !steps.is_empty() && trace.follow(&operation.description, &steps);
                if holds_it && !held[index].contains(&operation.number) {
                    held[index].push(operation.number);
                    count += usize::from(!operation.is_erasure);
                }
            }
            trace.rewind(seed);
        }

        Self { journals: journals.into_iter().zip(held).collect(), count }
    }

    /// Fails if a journal that holds the text, or may, can't be written.
    pub fn check_writable(&self) -> Result<()> {
        for (journal, numbers) in &self.journals {
            if !numbers.is_empty() || journal.is_unreadable() {
                journal.check_writable().with_context(|| {
                    let folder = journal.folder().display();
                    format!("nothing was erased; make the undo journal in {folder} writable first")
                })?;
            }
        }
        Ok(())
    }

    /// How many changes lose their text, and with it their undo.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Erases as much as it can, and reports the first failure.
    pub fn apply(&self) -> Result<()> {
        let mut outcome = Ok(());
        for (journal, numbers) in &self.journals {
            let failure = || format!("can't write to {}", journal.folder().display());
            outcome = outcome.and(journal.erase(numbers).with_context(failure));
        }
        outcome
    }
}
