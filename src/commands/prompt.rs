//! `memkit prompt`.

use anyhow::Result;
use memkit_kit::reports::prompts;

use crate::context::Context;
use crate::output;

/// Print a prompt that opens or closes a session, or the memory for a chat without hooks
#[derive(clap::Args)]
#[command(after_help = "Example:\n  memkit prompt open --task \"draft the supplier email\"")]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// The prompt that opens a session
    #[command(after_help = "Example:\n  memkit prompt open --task \"draft the supplier email\"")]
    Open {
        /// Today's task
        #[arg(long)]
        task: Option<String>,
    },
    /// The prompt that closes a session
    #[command(after_help = "Example:\n  memkit prompt close")]
    Close,
    /// The instructions and the memory as one text, secrets masked
    #[command(after_help = "Example:\n  memkit prompt paste | pbcopy")]
    Paste,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let kit = context.kit();
        let prompt = match self.action {
            Action::Open { task } => prompts::open(&kit, task.as_deref())?,
            Action::Close => prompts::close(&kit)?,
            Action::Paste => prompts::paste(&kit)?,
        };
        output::text(&prompt);
        Ok(())
    }
}
