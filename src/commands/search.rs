//! `memkit search`.

use anyhow::Result;
use memkit_core::{Kind, text};

use crate::arguments::{self, Format};
use crate::context::Context;
use crate::json;
use crate::lookup::{self, Found, Within};
use crate::output::{self, DIM};

const PASSAGE_UNITS: usize = 240;

/// Search the memory, or past conversations
#[derive(clap::Args)]
#[command(after_help = "Examples:
  memkit search staging port
  memkit search --sessions \"the outage in May\"")]
pub(crate) struct Args {
    /// Words to look for, or - for standard input
    #[arg(required = true)]
    query: Vec<String>,
    /// How many results
    #[arg(short = 'n', long, default_value_t = 10, value_name = "N")]
    limit: usize,
    /// Search the archive instead
    #[arg(long, conflicts_with = "sessions")]
    archive: bool,
    /// Search past conversations instead
    #[arg(long)]
    sessions: bool,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let within = if self.sessions {
            Within::Conversations
        } else if self.archive {
            Within::Archive
        } else {
            Within::Memory
        };
        let query = arguments::text_or_stdin(self.query.join(" "))?;
        let found = lookup::search(context, &query, self.limit, within)?;

        if self.format.json {
            return output::json(&json::found(&found));
        }
        if found.is_empty() {
            output::line("Nothing found.");
        }
        for result in &found {
            print(result);
        }
        Ok(())
    }
}

fn print(found: &Found) {
    // A conversation's text is a passage already.
    let passage = match found.entry.kind {
        Kind::Conversation => found.entry.body.clone(),
        _ => found.passage(PASSAGE_UNITS),
    };
    output::heading(&found.entry);
    output::line(&format!("    {}", text::one_line(&passage)));
    if let Some(resume) = &found.resume {
        output::styled(&[(DIM, &format!("    resume: {resume}"))]);
    }
}
