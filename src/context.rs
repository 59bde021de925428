//! What every command starts from: the environment, the project, and the ways to read and write.

use memkit_core::disk;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use memkit_core::config::Config;
use memkit_core::{Env, limits, paths, usage};
use memkit_kit::Kit;
use memkit_pack::Project;
use memkit_pack::draft::{self, Change, Draft};
use memkit_store::{Scope, Store};

use crate::{embedded, output, profiles};

pub(crate) struct Context {
    pub env: Env,
    pub project: Project,
    pub agent: &'static dyn memkit_agent::Agent,
    /// What relative paths in arguments start from.
    pub folder: PathBuf,
}

#[derive(clap::Args, Clone, Copy, Default)]
pub(crate) struct DryRun {
    /// Show what would change, and write nothing
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(clap::Args, Clone, Copy)]
pub(crate) struct Approval {
    /// Write without asking
    #[arg(long, short)]
    yes: bool,
    #[command(flatten)]
    dry_run: DryRun,
}

impl Context {
    pub(crate) fn new(folder: Option<PathBuf>, global: bool) -> Result<Self> {
        let env = Env::from_process(profiles::BUILT_IN)?;
        let folder = folder.unwrap_or_else(|| ".".into());
        let folder =
            dunce::canonicalize(&folder).ok().filter(|folder| folder.is_dir()).with_context(
                || format!("{} is not a folder; check the path after -C", folder.display()),
            )?;
        let project = if global {
            Project::global(&env, Config::of_user(&env))
        } else {
            Project::find(&env, &folder)
        };
        Ok(Self { env, project, agent: memkit_agent::DEFAULT, folder })
    }

    pub(crate) fn kit(&self) -> Kit<'_> {
        Kit { env: &self.env, project: &self.project, agent: self.agent, files: embedded::file }
    }

    /// The hook that was installed with this program.
    pub(crate) fn hook(&self) -> Result<PathBuf> {
        let own = std::env::current_exe().context("can't tell where memkit is installed")?;
        Ok(dunce::simplified(&own)
            .with_file_name(format!("memkit-recall{}", std::env::consts::EXE_SUFFIX)))
    }

    /// Runs `read` on the store, and warns of what could not be read.
    pub(crate) fn read<T>(&self, scope: Scope, read: impl Fn(&Store) -> T) -> T {
        let reading = || {
            Store::with(&self.env, &self.project, scope, |store| {
                (read(store), store.problems(), store.files().is_empty())
            })
        };
        let (value, problems, is_empty) = output::busy("Reading the notes", reading);
        problems.iter().take(5).for_each(|problem| output::warn(&problem.to_string()));
        if problems.len() > 5 {
            output::warn(&format!("and {} more; `memkit doctor` lists them", problems.len() - 5));
        }
        if is_empty && !self.project.exists {
            output::warn(&format!(
                "there is no memory pack in {}; `memkit init` starts one",
                self.project.root.display()
            ));
        }
        value
    }

    /// Applies `edit`, or on a dry run only works out what it would change.
    pub(crate) fn edit<T>(
        &self,
        dry_run: DryRun,
        edit: impl Fn(&Kit, &mut Draft) -> Result<T>,
    ) -> Result<(T, Vec<Change>)> {
        let edit = |draft: &mut Draft| edit(&self.kit(), draft);
        output::busy("Working", || {
            if dry_run.dry_run {
                draft::preview(&self.project, edit)
            } else {
                draft::apply(&self.project, edit)
            }
        })
    }

    /// Applies `edit` and prints its reply, or on a dry run prints the diff.
    pub(crate) fn write(
        &self,
        dry_run: DryRun,
        edit: impl Fn(&Kit, &mut Draft) -> Result<String>,
    ) -> Result<()> {
        let (reply, changes) = self.edit(dry_run, edit)?;
        if dry_run.dry_run {
            output::dry_run(&changes)
        } else {
            output::line(&reply)
        }
        Ok(())
    }

    /// Shows each file before and after, then `notes`, and applies `edit` if that is approved.
    /// Returns whether it was written.
    pub(crate) fn write_approved(
        &self,
        approval: Approval,
        notes: &str,
        edit: impl Fn(&Kit, &mut Draft) -> Result<String>,
    ) -> Result<bool> {
        let (_, changes) = self.edit(DryRun { dry_run: true }, &edit)?;
        output::diff(&changes);
        output::text(notes);
        if approval.dry_run.dry_run {
            output::dry_run(&[]);
            return Ok(false);
        }
        if !approval.yes {
            ensure!(
                io::stderr().is_terminal(),
                "nothing was written; once the user approves, run it again with --yes"
            );
            let answer: String = dialoguer::Input::new()
                .with_prompt("Write this? [y/N]")
                .allow_empty(true)
                .interact_text()?;
            ensure!(
                matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"),
                "nothing was written"
            );
        }
        self.write(DryRun::default(), edit).map(|()| true)
    }

    /// The text of a file named in an argument, or with `-` of standard input.
    pub(crate) fn file(&self, path: &Path) -> Result<String> {
        if path == Path::new("-") {
            stdin()
        } else {
            Ok(disk::read(&self.folder.join(path), &paths::slashed(path), limits::LIST_BYTES)?)
        }
    }
}

/// `argument`, or standard input where it is `-`.
pub(crate) fn text_or_stdin(argument: String) -> Result<String> {
    if argument == "-" { stdin() } else { Ok(argument) }
}

pub(crate) fn stdin() -> Result<String> {
    let mut bytes = Vec::new();
    io::stdin()
        .take(limits::NOTE_BYTES + 1)
        .read_to_end(&mut bytes)
        .context("can't read standard input")?;
    if bytes.len() as u64 > limits::NOTE_BYTES {
        bail!(
            "standard input is larger than the limit of 4 MiB; keep the fact, and leave the bulk in a file of its own"
        );
    }
    Ok(disk::decode_whole(&bytes, "standard input")?)
}

/// Like [`text_or_stdin`], for text that may start with a dash. `--dryrun` is a slip all the same.
pub(crate) fn free_text(argument: String) -> Result<String> {
    if argument.strip_prefix("--").is_some_and(|flag| {
        flag.starts_with(char::is_alphabetic) && !flag.contains(char::is_whitespace)
    }) {
        usage!(
            "unexpected option `{argument}`; see --help, or give such text with `-` on standard input"
        );
    }
    text_or_stdin(argument)
}
