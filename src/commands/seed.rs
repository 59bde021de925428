//! `memkit seed`.

use std::path::PathBuf;

use anyhow::Result;
use memkit_core::Selector;
use memkit_kit::ops::seed;

use crate::arguments::{self, Approval, DryRun};
use crate::context::Context;

/// The seed layout's own parts: the seed, lessons, respawn and import
#[derive(clap::Args)]
#[command(after_help = "Example:
  memkit seed lesson \"Ask for the deadline before the scope.\"")]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Append to the seed, for good
    #[command(after_help = "Example:\n  memkit seed add \"I say what I don't know.\"")]
    Add {
        /// The text, or - for standard input
        #[arg(allow_hyphen_values = true)]
        text: String,
        #[command(flatten)]
        dry_run: DryRun,
    },
    /// Add a lesson: five lines at most, and ten lessons in all
    #[command(after_help = "Example:
  memkit seed lesson \"Ask for the deadline first.\" --replaces scope")]
    Lesson {
        /// The lesson, or - for standard input
        #[arg(allow_hyphen_values = true)]
        text: String,
        /// The lesson to give up for it
        #[arg(long, value_name = "ID")]
        replaces: Option<String>,
        #[command(flatten)]
        dry_run: DryRun,
    },
    /// Start a fresh file with the seed and the lessons named, and archive the old one
    #[command(after_help = "Example:\n  memkit seed respawn deadline \"small steps\"")]
    Respawn {
        /// Each lesson to carry over: words that match only it
        #[arg(value_name = "LESSON")]
        lessons: Vec<String>,
        /// Accepted for scripts: nothing is lost, so nothing is asked
        #[arg(long, short, hide = true)]
        yes: bool,
        #[command(flatten)]
        dry_run: DryRun,
    },
    /// Take back the file that a chat has updated
    #[command(after_help = "Example:\n  memkit seed import reply.md")]
    Import {
        /// The chat's reply, or - for standard input
        file: PathBuf,
        #[command(flatten)]
        approval: Approval,
    },
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        match self.action {
            Action::Add { text, dry_run } => {
                let text = arguments::free_text(text)?;
                context.write(dry_run, |kit, transaction| seed::add(kit, transaction, &text))
            }
            Action::Lesson { text, replaces, dry_run } => {
                let text = arguments::free_text(text)?;
                let replaces = replaces.as_deref().map(Selector::new);
                context.write(dry_run, |kit, transaction| {
                    seed::lesson(kit, transaction, &text, replaces.as_ref())
                })
            }
            Action::Respawn { lessons, dry_run, .. } => {
                let keep: Vec<Selector> = lessons.iter().map(|id| Selector::new(id)).collect();
                context.write(dry_run, |kit, transaction| seed::respawn(kit, transaction, &keep))
            }
            Action::Import { file, approval } => {
                let reply = context.file(&file)?;
                context.write_approved(approval, "", |kit, transaction| {
                    seed::import(kit, transaction, &file.to_string_lossy(), &reply)
                })?;
                Ok(())
            }
        }
    }
}
