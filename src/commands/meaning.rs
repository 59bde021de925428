//! `memkit meaning`.

use anyhow::Result;
use memkit_core::config::{Key, USER_FILE};
use memkit_kit::ops::config;
use memkit_pack::Level;

use crate::arguments::DryRun;
use crate::context::Context;
use crate::meaning;

const DEFAULT_MODEL: &str = "sentence-transformers/all-MiniLM-L6-v2";

/// Let `search` use an embedding model as well as words
#[derive(clap::Args)]
#[command(after_help = "Example:
  memkit meaning on

It needs a build with `--features meaning`. The hook never loads the model.")]
pub(crate) struct Args {
    #[command(subcommand)]
    switch: Switch,
}

#[derive(clap::Subcommand)]
enum Switch {
    /// Download the model, which is memkit's only use of the network, and turn it on
    #[command(after_help = "Example:
  memkit meaning on --model sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")]
    On {
        /// A BERT sentence model: its name on the Hugging Face hub, or a folder
        #[arg(long, value_name = "NAME|DIR", default_value = DEFAULT_MODEL)]
        model: String,
        #[command(flatten)]
        dry_run: DryRun,
    },
    /// Search by words alone
    #[command(after_help = "Example:\n  memkit meaning off")]
    Off {
        #[command(flatten)]
        dry_run: DryRun,
    },
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        match self.switch {
            Switch::On { model, dry_run } => turn_on(context, model, dry_run),
            Switch::Off { dry_run } => set(context, None, dry_run),
        }
    }
}

fn turn_on(context: &Context, mut model: String, dry_run: DryRun) -> Result<()> {
    // A folder is recorded by its whole path, which means the same from anywhere.
    if let Ok(folder) = dunce::canonicalize(context.folder.join(&model)) {
        model = folder.to_string_lossy().into_owned();
    }
    if !dry_run.is_on() {
        meaning::fetch(context, &model)?;
    }
    set(context, Some(&model), dry_run)
}

/// Saves the model in the user's settings, which apply to every project.
fn set(context: &Context, model: Option<&str>, dry_run: DryRun) -> Result<()> {
    Context::new(&context.folder, Level::Global)?.write(dry_run, |kit, transaction| {
        config::set(transaction, &kit.env.config.join(USER_FILE), Key::Meaning, model)?;
        Ok(match model {
            Some(model) => format!("Search now also goes by meaning, with {model}."),
            None => "Search goes by words alone.".into(),
        })
    })
}
