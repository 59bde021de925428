//! `memkit list`.

use anyhow::Result;
use memkit_core::{Kind, usage};
use memkit_store::Scope;

use crate::arguments::Format;
use crate::context::Context;
use crate::{json, output};

/// List the entries of every source
#[derive(clap::Args)]
#[command(after_help = "Example:\n  memkit list --kind waiting")]
pub(crate) struct Args {
    /// Only one kind: note, decision, waiting, diary or observation
    #[arg(long)]
    kind: Option<Kind>,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let entries = match self.kind {
            Some(Kind::Observation) => {
                memkit_store::all_observations(&context.env, &context.project)?
            }
            Some(Kind::Conversation) => {
                usage!(
                    "conversations are searched, not listed; use `memkit search --sessions WORDS`"
                )
            }
            kind => context.read(Scope::Live, |store| store.entries(kind)),
        };

        if self.format.json {
            return output::json(&json::entries(&entries));
        }
        output::headings(&entries, "No entries yet.");
        Ok(())
    }
}
