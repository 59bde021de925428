//! `memkit init`.

use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::Result;
use memkit_kit::seed::Answers;
use memkit_kit::{doctor, setup};
use memkit_pack::Layout;
use memkit_store::{Conversations, Effort, Scope, Store};

use crate::context::{Context, DryRun};
use crate::{interview, output};

/// Start or adopt a pack here, and install the hook
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  memkit init\n  memkit init --memory docs/memory\n  memkit init --layout seed --answers answers.toml"
)]
pub(crate) struct Args {
    /// The shape of the pack [default: the one that is there, or five]
    #[arg(long, value_parser = ["five", "seven", "seed"])]
    layout: Option<String>,
    /// The notes folder, from the project's root [default: memory]
    #[arg(long, value_name = "DIR")]
    memory: Option<PathBuf>,
    /// Put a portable hook into .claude/settings.json, for the whole team
    #[arg(long, conflicts_with = "no_hooks")]
    shared: bool,
    /// Leave the hook, the permissions and the skills out
    #[arg(long)]
    no_hooks: bool,
    /// Copy Claude Code's built-in notes into the pack, and point it there
    #[arg(long)]
    adopt_auto_memory: bool,
    /// The seed layout's interview, as TOML
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    #[command(flatten)]
    dry_run: DryRun,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let is_new_seed = self.layout.as_deref() == Some("seed")
            && !matches!(context.project.layout, Layout::Seed(_));
        let answers = match &self.answers {
            Some(file) => Some(Answers::parse(&file.to_string_lossy(), &context.file(file)?)?),
            None if is_new_seed
                && std::io::stdin().is_terminal()
                && std::io::stderr().is_terminal() =>
            {
                Some(interview::ask()?)
            }
            None => None,
        };
        let Self { layout, memory, shared, no_hooks, adopt_auto_memory, dry_run, .. } = self;
        let options = setup::Options {
            layout,
            memory,
            shared,
            no_hooks,
            adopt_auto_memory,
            answers,
            hook: context.hook()?,
        };
        let ((), changes) =
            context.edit(dry_run, |kit, draft| setup::init(kit, draft, &options))?;
        if dry_run.dry_run {
            output::dry_run(&changes);
            return Ok(());
        }
        let context = &Context::new(Some(context.project.root.clone()), context.project.global)?;
        setup::remember(&context.kit(), &options, &changes);
        output::line(&format!(
            "{} in {}.",
            if changes.is_empty() {
                "Nothing to change: memkit is up to date"
            } else {
                "Set up memkit"
            },
            context.project.root.display()
        ));
        output::changes(&changes);
        // The first index is built here, so that no prompt has to wait for it.
        output::busy("Reading the notes", || {
            Store::with(&context.env, &context.project, Scope::Live, |_| ())
        });
        if !context.project.global {
            let count = output::with_progress("Indexing past conversations", |progress| {
                Conversations::with(
                    &context.env,
                    &context.project,
                    Effort::All(progress),
                    Conversations::count,
                )
            });
            output::text(&if count > 0 {
                format!(
                    "  indexed  {}, for `memkit search --sessions`\n",
                    memkit_core::text::count(count, "past conversation")
                )
            } else {
                String::new()
            });
        }
        doctor::path_warnings(&options.hook)
            .iter()
            .filter(|_| !no_hooks)
            .for_each(|warning| output::warn(warning));
        let memkit = if context.project.global { "memkit --global" } else { "memkit" };
        output::line(&format!(
            "\nTry next:\n  {memkit} note \"Migrations need a backup\" --why \"we once lost a day of orders\"\n  {memkit} why \"run the migration\"\nThen start a new Claude Code session. `{memkit} doctor` checks the set-up."
        ));
        Ok(())
    }
}
