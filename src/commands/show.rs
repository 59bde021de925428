//! `memkit show`.

use anyhow::Result;
use memkit_core::Selector;

use crate::arguments::Format;
use crate::context::Context;
use crate::json::EntryJson;
use crate::{lookup, output};

/// Print one entry whole, or the exchange around a hit in a conversation
#[derive(clap::Args)]
#[command(after_help = "Examples:
  memkit show memory/use-pnpm.md
  memkit show DIARY.md:12
  memkit show session/99378f58:40")]
pub(crate) struct Args {
    /// A path, path:line, a short id, or words that match just one entry
    #[arg(required = true)]
    id: Vec<String>,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let entry = lookup::entry(context, &Selector::new(&self.id.join(" ")))?;
        if self.format.json {
            return output::json(&EntryJson::from(&entry));
        }
        output::text(&output::whole(&entry));
        Ok(())
    }
}
