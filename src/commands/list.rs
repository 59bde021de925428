//! `memkit list`.

use anyhow::Result;
use memkit_core::{Entry, Kind, usage};
use memkit_store::Scope;

use crate::context::Context;
use crate::output::{self, Format};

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

pub(crate) fn observations(context: &Context) -> Result<Vec<Entry>> {
    Ok(memkit_store::all_observations(&context.env, &context.project)?)
}

/// `nothing` is what to say where there are no entries.
pub(crate) fn print(entries: &[Entry], format: Format, nothing: &str) -> Result<()> {
    match entries {
        _ if format.json => output::json(&crate::json::entries(entries))?,
        [] => output::line(nothing),
        _ => entries.iter().for_each(output::heading),
    }
    Ok(())
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let entries = match self.kind {
            Some(Kind::Observation) => observations(context)?,
            Some(Kind::Conversation) => {
                usage!(
                    "conversations are searched, not listed; use `memkit search --sessions WORDS`"
                )
            }
            kind => context.read(Scope::Live, |store| store.entries(kind)),
        };
        print(&entries, self.format, "No entries yet.")
    }
}
