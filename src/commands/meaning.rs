//! `memkit meaning`.

use anyhow::Result;
use memkit_core::Meaning;
use memkit_core::config::USER_FILE;
use memkit_kit::setup;

use crate::context::{Context, DryRun};
use crate::output;

const DEFAULT_MODEL: &str = "sentence-transformers/all-MiniLM-L6-v2";

/// Let `search` use an embedding model as well as words
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  memkit meaning on\n\nIt needs a build with `--features meaning`. The hook never loads the model."
)]
pub(crate) struct Args {
    #[command(subcommand)]
    switch: Switch,
}

#[derive(clap::Subcommand)]
enum Switch {
    /// Download the model, which is memkit's only use of the network, and turn it on
    #[command(
        after_help = "Example:\n  memkit meaning on --model sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    )]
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
        let (model, dry_run) = match self.switch {
            Switch::On { model, dry_run } => {
                let model = dunce::canonicalize(context.folder.join(&model))
                    .map_or(model, |folder| folder.to_string_lossy().into_owned());
                if !dry_run.dry_run {
                    model::fetch(context, &model)?;
                }
                (Some(model), dry_run)
            }
            Switch::Off { dry_run } => (None, dry_run),
        };
        Context::new(None, true)?.write(dry_run, |kit, draft| {
            setup::set_config(draft, &kit.env.config.join(USER_FILE), "meaning", model.as_deref())?;
            Ok(model.as_ref().map_or("Search goes by words alone.".into(), |model| {
                format!("Search now also goes by meaning, with {model}.")
            }))
        })
    }
}

/// The model that the user has turned on. If it can't be had, words alone must do.
pub(crate) fn load(context: &Context) -> Option<Box<dyn Meaning>> {
    let opened = model::open(context, context.project.config.meaning.as_ref()?);
    opened.inspect_err(|error| output::warn(&format!("searching by words alone: {error:#}"))).ok()
}

#[cfg(feature = "meaning")]
mod model {
    use super::{Context, Meaning, Result, output};

    pub fn fetch(context: &Context, name: &str) -> Result<()> {
        output::with_progress("Downloading the model", |progress| {
            memkit_meaning::download(&context.env, name, progress)
        })?;
        open(context, name).map(drop)
    }

    pub fn open(context: &Context, name: &str) -> Result<Box<dyn Meaning>> {
        let vectors = memkit_store::cache_folder(&context.env, &context.project.root, "vectors");
        Ok(Box::new(memkit_meaning::Embedder::open(&context.env, name, &vectors, |work| {
            output::with_progress("Reading for meaning", work)
        })?))
    }
}

#[cfg(not(feature = "meaning"))]
mod model {
    use super::{Context, Meaning, Result};

    pub(super) fn fetch(context: &Context, name: &str) -> Result<()> {
        open(context, name).map(drop)
    }

    pub(super) fn open(_: &Context, _: &str) -> Result<Box<dyn Meaning>> {
        anyhow::bail!(
            "this memkit was built without the embedding model; install it with `cargo install --locked --path . --features meaning`"
        )
    }
}
