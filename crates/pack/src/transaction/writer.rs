//! The [`Writer`] holds the locks, and writes each plan whole or not at all.

use std::io;

use super::history::operation::Operation;
use anyhow::{Context, Result, anyhow, bail};
use chrono::NaiveDateTime;
use memkit_core::{Failure, Hint, message, private_folder};

use super::disk::lock::{Lock, Locks};
use super::disk::staging::{self, CommitError, Stopped};
use super::disk::system::crash_point;
use super::draft::Transaction;
use super::history::journal::{Journal, Pending, Progress};
use super::history::reach::Reach;
use super::history::recovery::{self, End, Recovered};
use super::plan::{Change, Plan};
use crate::pack::Pack;

/// How often an operation starts over because somebody else changed one of its files.
const MAX_ATTEMPTS: usize = 10;

pub struct Writer<'a> {
    journal: Journal,
    /// Receives warnings for the user, which don't stop the command.
    warn: &'a dyn Fn(&str),
    /// Whether opening recovered an interrupted operation, so that the pack may need reloading.
    pub has_recovered: bool,
    /// Whether the recovery rolled the operation back.
    pub has_rolled_back: bool,
    locks: Locks,
}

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
    Ok((outcome, transaction.finish()?))
}

/// An operation that was cut short, and that no writer has mended yet.
pub fn unfinished(pack: &Pack, journal: &Journal) -> Option<Operation> {
    if !journal.has_pending() {
        return None;
    }
    let _lock = Lock::try_take(&pack.site().root)?;
    Some(journal.pending()?.operation)
}

/// Moves the operations of an `older` journal to `journal`, unless a writer is at work.
pub fn upgrade_journal(pack: &Pack, journal: &Journal, older: &Journal) {
    let root = &pack.site().root;
    if let Some(_lock) = Lock::try_take(pack.repository.as_ref().unwrap_or(root))
        && !journal.has_pending()
    {
        _ = journal.take_over(older, root);
    }
}

impl<'a> Writer<'a> {
    /// Waits for the locks, and mends what a killed writer has left, if that is within `reach`.
    /// The operations in an `older` journal move to `journal`.
    pub fn open(
        reach: &Reach,
        journal: Journal,
        older: Option<&Journal>,
        warn: &'a dyn Fn(&str),
    ) -> Result<Self> {
        let pack = reach.project.pack_or_default();
        let root = &pack.site().root;
        // The global pack's folder is made when it is first written to.
        if !root.exists() {
            private_folder(root).with_context(|| format!("can't create {}", root.display()))?;
        }
        // All worktrees have the same private files and journal, and so has a copy of the clone.
        // The root comes last, since a plan of the same repository may write there.
        let own_folder = pack.private().and_then(|private| private.home().parent());
        let locks = Locks::default();
        locks.take(
            [pack.repository.as_deref(), own_folder, Some(root.as_path())].into_iter().flatten(),
        )?;
        let mut writer =
            Self { locks, journal, warn, has_recovered: false, has_rolled_back: false };
        writer.recover_pending(reach)?;
        if let Some(older) = older {
            // If this fails, as in a sandbox, a later writer moves what is left.
            _ = writer.journal.take_over(older, root);
            writer.recover_pending(reach)?;
        }

        // A killed writer that had no journal left no record of its temporary files.
        for (_, pack) in pack.with_private() {
            let folders = [pack.home().to_owned(), pack.archive()].into_iter();
            for folder in folders.chain(pack.notes.clone()).chain(pack.item_folder()) {
                if pack.site().fence.resolve(&folder).is_ok() {
                    writer.locks.if_free(&folder, staging::sweep);
                }
            }
        }
        Ok(writer)
    }

    fn recover_pending(&mut self, reach: &Reach) -> Result<()> {
        if let Some(mut pending) = self.journal.pending() {
            if let Some(files) = reach.exceeded_by(&pending.operation) {
                // Its worktree has been removed, so there is nothing left to mend.
                let mut folders = pending.operation.steps.iter().filter_map(|it| it.path.parent());
                if folders.all(|folder| !folder.exists()) {
                    self.journal.abandon();
                    return Ok(());
                }
                bail!(
                    "an earlier change was cut short ({}), and is left as it is, since it reaches \
                    beyond this project's memory: {files}. Nothing was written. If the user knows \
                    that change, they can mend it with `{} doctor --fix`, and if not, delete {}",
                    pending.operation.description,
                    reach.project.level().program(),
                    self.journal.pending_file().display()
                );
            }
            reach.confine_folders(&mut pending.operation);
            let Operation { steps, description, .. } = &pending.operation;
            self.locks.take(staging::folders_of(steps.iter().map(|step| step.path.as_path())))?;
            let recovered =
                self.recover(&pending, self.journal.max_written()).with_context(|| {
                    format!(
                        "an earlier change was cut short ({description}), and can't be mended yet"
                    )
                })?;
            (self.warn)(&recovered.to_string());
            self.has_recovered = true;
            self.has_rolled_back = recovered.end == End::RolledBack;
        }
        self.journal.abandon();
        Ok(())
    }

    /// Runs `operation` and writes its changes. If an editor changes one of the files meanwhile,
    /// `operation` runs again on the new text.
    pub fn apply<T>(
        &self,
        pack: &Pack,
        now: NaiveDateTime,
        operation: impl Fn(&mut Transaction) -> Result<T>,
    ) -> Result<Applied<T>> {
        for _ in 0..MAX_ATTEMPTS {
            let (outcome, plan) = preview(pack, now, &operation)?;
            match self.commit(&plan) {
                Ok(()) => return Ok(Applied { outcome, changes: plan.changes() }),
                Err(CommitError::Outdated) => {}
                Err(CommitError::Failed(error)) => return Err(error),
            }
        }
        bail!(
            "another program keeps changing the files in {}; nothing was written, so try again",
            pack.site().root.display()
        )
    }

    /// Writes `plan`, unless any file that it was made from has changed since.
    pub fn commit(&self, plan: &Plan) -> Result<(), CommitError> {
        if plan.rewrites.is_empty() && plan.undoes.is_none() {
            staging::prune(&plan.folders_to_prune);
            return Ok(());
        }
        // Another project may reach these files too. The locks are kept if the plan is made anew.
        self.locks.take(plan.folders())?;
        for folder in plan.folders() {
            staging::sweep(folder);
        }

        let pending = plan.pending(self.journal.next_number());
        crash_point();
        let mut begun = self.journal.begin(&pending);
        crash_point();
        let may_start = |staged| {
            if begun.is_ok() {
                begun = self.journal.mark(&Progress::Staged(staged));
            }
            crash_point();
            plan.is_current()
        };
        if let Err(stopped) = staging::write_all(&plan.rewrites, may_start) {
            return self.after_failure(&pending, stopped);
        }
        staging::prune(&plan.folders_to_prune);
        self.warn_if_err(begun.and_then(|()| self.journal.finish(&pending.operation)));
        crash_point();
        Ok(())
    }

    fn after_failure(&self, pending: &Pending, stopped: Stopped) -> Result<(), CommitError> {
        let recovered = self.recover(pending, stopped.written).context(
            "the change was cut short, and the next command that writes will take it back",
        )?;
        match (&recovered.end, stopped.error) {
            (End::RolledBack, CommitError::Outdated) => Err(CommitError::Outdated),
            (End::RolledBack, CommitError::Failed(error)) => {
                Err(CommitError::Failed(nothing_changed(&error).into()))
            }
            (End::Finished { except }, _) if except.is_empty() => Ok(()),
            (End::Finished { .. }, _) => Err(anyhow!("{recovered}").into()),
        }
    }

    fn recover(&self, pending: &Pending, max_written: usize) -> Result<Recovered> {
        // Recovery removes the temporary files, from which `max_written` was derived.
        _ = self.journal.mark(&Progress::Written(max_written));
        let recovered = recovery::recover(pending, max_written)?;
        match recovered.end {
            End::RolledBack => self.journal.abandon(),
            End::Finished { .. } => self.warn_if_err(self.journal.finish(&pending.operation)),
        }
        Ok(recovered)
    }

    /// A sandbox may allow no writing outside the repository, and that must not stop a note.
    fn warn_if_err(&self, outcome: io::Result<()>) {
        if let Err(error) = outcome {
            (self.warn)(&format!(
                "this can't be undone, since the journal can't be written: {error}"
            ));
        }
    }
}

fn nothing_changed(error: &anyhow::Error) -> Failure {
    let mut message = message!("{error:#}; nothing was changed");
    let kind = error.root_cause().downcast_ref().map(io::Error::kind);
    // An agent's sandbox shows all but the folder of its launch as read-only.
    if kind == Some(io::ErrorKind::ReadOnlyFilesystem) {
        message.push(". If this is a sandbox, start the agent in the project's root, or add ");
        message.push(Hint::Option("private"));
        message.push(message!("; if that fails too, have the user run {}", Hint::run("init")));
    }
    Failure { message, is_usage: false }
}
