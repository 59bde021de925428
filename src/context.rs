//! What every command starts from: the environment, the project, and the ways to read and write.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use memkit_agent::Agent;
use memkit_core::{Env, Hint, Problem, ToMessage, disk, limits, paths};
use memkit_kit::setup::Programs;
use memkit_kit::{Actor, Input, Kit, with_new_checks};
use memkit_pack::transaction::{Applied, CommitError, Mandate, Transaction};
use memkit_pack::{Audience, Level, Project, branch_copies};
use memkit_store::{Scope, Store};

use crate::arguments::{self, Approval, DryRun};
use crate::{output, profiles, trial};

/// A command warns of at most this many unreadable files.
const MAX_PROBLEMS: usize = 5;

pub(crate) struct Context {
    pub env: Env,
    pub project: Project,
    pub agent: &'static dyn Agent,
    /// The working directory, from which relative paths in arguments start.
    pub folder: PathBuf,
    pub actor: Actor,
    pub input: Input,
}

impl Context {
    pub(crate) fn new(folder: &Path, level: Level) -> Result<Self> {
        let env = Env::from_process(profiles::BUILT_IN, memkit_agent::AGENT_FILE_NAMES)?;
        let real = dunce::canonicalize(folder).ok().filter(|real| real.is_dir());
        let folder = real.with_context(|| {
            format!("{} is not a folder; check the path after -C", folder.display())
        })?;
        let project = match level {
            Level::Project => Project::find(&env, &folder),
            Level::Global => Project::global(&env),
        };
        branch_copies::look_up_in_git(&project, Duration::MAX);
        let agent = memkit_store::agents::primary(&env, &project);
        Ok(Self { env, project, agent, folder, actor: Actor::User, input: Input::Checked })
    }

    /// The context for `init` and `uninstall`, in which a submodule is a project of its own.
    pub(crate) fn of_own_checkout(&self) -> Self {
        let project = match self.project.level() {
            Level::Project => {
                Project::find_in_checkout(&self.env, &self.folder).in_working_tree(&self.env)
            }
            Level::Global => self.project.clone(),
        };
        self.with_project(project)
    }

    pub(crate) fn with_project(&self, project: Project) -> Self {
        Self { env: self.env.clone(), project, folder: self.folder.clone(), ..*self }
    }

    /// The context once a change that was cut short is mended, for a command with a wide `mandate`.
    pub(crate) fn mended(&self, dry_run: DryRun, mandate: Mandate) -> Result<Self> {
        if dry_run.is_on() || self.kit().unfinished().is_none() {
            return Ok(self.with_project(self.project.clone()));
        }
        self.kit().roll_back_unfinished(mandate)?;
        Ok(self.with_project(self.project.reloaded(&self.env)))
    }

    pub(crate) fn kit(&self) -> Kit<'_> {
        let Self { ref env, ref project, agent, actor, input, .. } = *self;
        Kit { env, project, agent, actor, input, audience: Audience::Shared, warn: &output::warn }
    }

    pub(crate) fn programs(&self) -> Result<Programs> {
        let program = std::env::current_exe().context("can't tell where memkit is installed")?;
        // On macOS, `current_exe` may be a symlink.
        let program = paths::real(&program).unwrap_or(program);
        let hook = program.with_file_name(format!("memkit-recall{}", std::env::consts::EXE_SUFFIX));
        let invoked = std::env::args_os().next().unwrap_or_default();
        Ok(Programs::find(&self.kit(), hook, invoked.as_ref()))
    }

    pub(crate) fn require_transcripts(&self) -> Result<()> {
        ensure!(
            self.project.config.sessions,
            "reading transcripts is turned off; remove `sessions = false` from your config.toml"
        );
        Ok(())
    }

    /// The text of a file named in an argument, or with `-` of standard input.
    pub(crate) fn file(&self, path: &Path) -> Result<String> {
        if path == arguments::STDIN {
            return arguments::stdin();
        }
        Ok(disk::read(&self.folder.join(path), &paths::slashed(path), limits::LIST_BYTES)?)
    }

    /// Runs `read` on the store, and warns of what could not be read.
    pub(crate) fn read<T>(&self, scope: Scope, read: impl Fn(&Store) -> T) -> T {
        let (value, warnings) = output::busy("Reading the notes", || {
            Store::with(&self.env, &self.project, scope, |store| (read(store), warnings(store)))
        });
        for warning in warnings {
            output::warn(&warning);
        }
        value
    }

    /// Applies `operation`, or on a dry run only works out what it would change.
    pub(crate) fn edit<T>(
        &self,
        dry_run: DryRun,
        operation: impl Fn(&Kit, &mut Transaction) -> Result<T>,
    ) -> Result<Applied<T>> {
        output::busy("Working", || {
            if !dry_run.is_on() {
                return self.kit().apply(operation);
            }
            let (outcome, plan) = self.kit().preview(operation)?;
            Ok(Applied { outcome, changes: plan.changes() })
        })
    }

    /// Applies `operation` and prints its reply, or on a dry run prints the diff.
    pub(crate) fn write<T: ToMessage>(
        &self,
        dry_run: DryRun,
        operation: impl Fn(&Kit, &mut Transaction) -> Result<T>,
    ) -> Result<()> {
        let Applied { outcome, changes } = self.edit(dry_run, with_new_checks(operation))?;
        if dry_run.is_on() {
            output::dry_run(&changes);
            let tried =
                trial::of(&self.env, &self.project, &outcome.gained).render(Hint::for_shell);
            tried.lines().skip(1).for_each(output::line);
        } else {
            self.print_reply(&trial::after_reply(&self.env, &self.project, &outcome));
        }
        Ok(())
    }

    /// Prints `outcome`, whose hints name the pack that the command was for.
    fn print_reply(&self, outcome: &impl ToMessage) {
        let reply = outcome.to_message().with_program(self.project.level().program());
        output::line(&reply.render(Hint::for_shell));
    }

    /// Shows each file before and after, then `notes`, and writes just that if it is approved.
    /// A dry run returns `None`.
    pub(crate) fn write_approved<T: ToMessage>(
        &self,
        approval: Approval,
        notes: &str,
        operation: impl Fn(&Kit, &mut Transaction) -> Result<T>,
    ) -> Result<Option<T>> {
        if !approval.yes && !approval.dry_run.is_on() {
            return self.ask_and_write(notes, operation);
        }

        let Applied { outcome, changes } = self.edit(approval.dry_run, operation)?;
        output::diff(&changes);
        output::text(notes);
        if approval.dry_run.is_on() {
            output::dry_run(&[]);
            return Ok(None);
        }
        self.print_reply(&outcome);
        Ok(Some(outcome))
    }

    /// Shows the diff and asks. No lock is held while the user thinks, so if a file changes
    /// meanwhile, the new diff is shown and the question repeated.
    fn ask_and_write<T: ToMessage>(
        &self,
        notes: &str,
        operation: impl Fn(&Kit, &mut Transaction) -> Result<T>,
    ) -> Result<Option<T>> {
        loop {
            let (outcome, plan) = output::busy("Working", || self.kit().preview(&operation))?;
            output::diff(&plan.changes());
            output::text(notes);
            ask_for_approval()?;

            match self.kit().commit(&plan) {
                Ok(()) => {
                    self.print_reply(&outcome);
                    return Ok(Some(outcome));
                }
                Err(CommitError::Outdated) => {
                    output::warn("a file has changed meanwhile, so this is what would be written:");
                }
                Err(CommitError::Failed(error)) => return Err(error),
            }
        }
    }
}

fn warnings(store: &Store) -> Vec<String> {
    let (problems, memkit) = (store.problems(), store.project.level().program());
    let mut warnings: Vec<String> =
        problems.iter().take(MAX_PROBLEMS).map(Problem::to_string).collect();
    let more = problems.len() - warnings.len();
    if more > 0 {
        warnings.push(format!("and {more} more; `{memkit} doctor` lists them"));
    }

    if store.files().is_empty() && store.project.pack().is_none() {
        let root = store.project.root.display();
        warnings.push(format!("there is no memory in {root}; `{memkit} init` starts one"));
    }
    warnings
}

/// Asks at the terminal whether to write. Any answer but yes is an error.
pub(crate) fn ask_for_approval() -> Result<()> {
    ensure!(
        io::stderr().is_terminal(),
        "nothing was written; once the user approves, run it again with --yes"
    );
    let question = dialoguer::Input::new().with_prompt("Write this? [y/N]").allow_empty(true);
    let answer: String = question.interact_text()?;
    ensure!(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"), "nothing was written");
    Ok(())
}
