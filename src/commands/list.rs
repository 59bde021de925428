//! `memkit list`.

use anyhow::Result;
use memkit_core::{Hint, Kind, usage};
use memkit_kit::reports::recent;
use memkit_store::Scope;

use crate::arguments::Format;
use crate::context::Context;
use crate::{json, output};

/// List every entry
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  memkit list --kind waiting\n  memkit list --since 7d")]
pub(crate) struct Args {
    /// Only one kind: note, decision, waiting, diary or observation
    #[arg(long)]
    kind: Option<Kind>,
    /// Only what was saved lately, the newest first: 7d, 2w, yesterday, 2027-01-15
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let first_day =
            self.since.map(|words| recent::first_day(&words, context.env.today())).transpose()?;
        let mut entries = match self.kind {
            Some(Kind::Observation) => {
                memkit_store::all_observations(&context.env, &context.project)?
            }
            Some(Kind::Conversation) => {
                usage!(
                    "conversations are searched, not listed; use {}",
                    Hint::run("search --sessions WORDS")
                )
            }
            kind => context.read(Scope::Live, |store| store.entries(kind)),
        };

        let mut empty_message = "No entries yet.".to_owned();
        if let Some(day) = first_day {
            entries = recent::since(&context.kit(), entries, day);
            empty_message = format!("Nothing was saved since {day}.");
        }

        if self.format.json {
            return output::json(&json::entries(&entries));
        }
        if entries.is_empty() {
            output::line(&empty_message);
        }
        output::headings(&entries);
        Ok(())
    }
}
