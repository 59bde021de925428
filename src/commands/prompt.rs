//! `memkit prompt`.

use anyhow::Result;
use memkit_kit::prompts;

use crate::context::Context;
use crate::output;

/// Print the opener, the closer, or the memory for a chat without hooks
#[derive(clap::Args)]
#[command(after_help = "Example:\n  memkit prompt open --task \"draft the supplier email\"")]
pub(crate) struct Args {
    #[command(subcommand)]
    which: Which,
}

#[derive(clap::Subcommand)]
enum Which {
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
        output::text(&match self.which {
            Which::Open { task } => prompts::open(&context.kit(), task.as_deref()),
            Which::Close => prompts::close(&context.kit()),
            Which::Paste => prompts::paste(&context.kit()),
        }?);
        Ok(())
    }
}
