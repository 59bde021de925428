//! Makes an operation that was cut short all old or all new, and keeps what was edited since.

use std::fmt;

use anyhow::{Context, Result, bail};

use super::journal::Pending;
use super::operation::Step;
use crate::transaction::disk::content::Content;
use crate::transaction::disk::delta::{self, Delta};
use crate::transaction::disk::staging::{self, CommitError, Rewrite};

const MAX_ATTEMPTS: usize = 10;

/// What became of an operation that was cut short.
#[derive(Debug)]
pub(crate) struct Recovered {
    description: String,
    pub(crate) end: End,
}

#[derive(Debug, PartialEq)]
pub(crate) enum End {
    RolledBack,
    /// `except` lists the files that were skipped because of a hand edit.
    Finished {
        except: Vec<String>,
    },
}

/// One of the operation's files: as it was, as it was to become, and as it is now.
struct FileState<'a> {
    step: &'a Step,
    before: &'a Content,
    after: Content,
    now: Content,
    is_written: bool,
}

/// Takes the operation back, so that its command can be run again. It is finished instead if every
/// file was written, or if somebody has since edited the very lines that it wrote.
///
/// No more than the first `max_written` of its files were written.
pub(crate) fn recover(pending: &Pending, max_written: usize) -> Result<Recovered> {
    let operation = &pending.operation;
    for folder in staging::folders_of(operation.steps.iter().map(|step| step.path.as_path())) {
        staging::sweep(folder);
    }

    for _ in 0..MAX_ATTEMPTS {
        let files = operation.steps.iter().zip(&pending.before);
        let mut files: Vec<FileState> =
            files.map(|(step, before)| FileState::read(step, before)).collect::<Result<_>>()?;
        for file in files.iter_mut().skip(max_written) {
            file.is_written = false;
        }
        let (rewrites, end) = match roll_back(&files) {
            Some(rewrites) => (rewrites, End::RolledBack),
            None => roll_forward(&files),
        };
        match staging::write_all(&rewrites, |_| true).map_err(|stopped| stopped.error) {
            Ok(()) => {}
            Err(CommitError::Outdated) => continue,
            Err(CommitError::Failed(error)) => return Err(error),
        }
        if end == End::RolledBack {
            staging::prune(&operation.folders);
        }
        return Ok(Recovered { description: operation.description.clone(), end });
    }
    bail!("another program keeps changing its files")
}

fn roll_back(files: &[FileState]) -> Option<Vec<Rewrite>> {
    if files.iter().all(|file| file.is_written) {
        return None;
    }
    let written = files.iter().rev().filter(|file| file.is_written);
    written.map(|file| file.rewrite(&file.after, file.before)).collect()
}

/// Finishes the operation up to the first file with a conflicting edit, since later files depend on
/// it: no entry may leave its file unless the archive has it.
fn roll_forward(files: &[FileState]) -> (Vec<Rewrite>, End) {
    let mut rewrites = Vec::new();
    let mut except = Vec::new();
    for file in files.iter().filter(|file| !file.is_written) {
        match file.rewrite(file.before, &file.after) {
            Some(rewrite) if except.is_empty() => rewrites.push(rewrite),
            _ => except.push(file.step.name.clone()),
        }
    }
    (rewrites, End::Finished { except })
}

impl<'a> FileState<'a> {
    fn read(step: &'a Step, before: &'a Content) -> Result<Self> {
        let after = step.forward(before).context("the journal is damaged")?;
        let now = Content::read(&step.path).with_context(|| format!("can't read {}", step.name))?;
        // A file that was edited by hand is closer to the version that the person had before them.
        let distance = |from: &Content| {
            (from.form != now.form, Delta::between(&from.bytes, &now.bytes).size())
        };
        let is_written = now != *before && (now == after || distance(&after) < distance(before));
        Ok(Self { step, before, after, now, is_written })
    }

    /// Makes the change `from` one version `to` another in the file as it is now.
    fn rewrite(&self, from: &Content, to: &Content) -> Option<Rewrite> {
        Some(Rewrite {
            name: self.step.name.clone(),
            path: self.step.path.clone(),
            before: self.now.clone(),
            after: delta::merge(from, &self.now, to)?,
            mode: self.step.mode,
        })
    }
}

impl fmt::Display for Recovered {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "an earlier change was cut short ({}), and is now ", self.description)?;
        match &self.end {
            End::RolledBack => f.write_str("taken back"),
            End::Finished { except } if except.is_empty() => f.write_str("finished"),
            End::Finished { except } => {
                let files = except.join(", ");
                write!(f, "finished, except where later edits were in the way: {files}")
            }
        }
    }
}
