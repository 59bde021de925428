//! `memkit decide`.

use anyhow::Result;
use memkit_core::{Entry, NoteType, text};
use memkit_kit::ops::fact::Fact;
use memkit_pack::format::Weight;

use super::note::Common;
use crate::arguments;
use crate::context::Context;

/// Record a decision and its reason
#[derive(clap::Args)]
#[command(after_help = "Example:
  memkit decide \"Send mail through Postmark\" --why \"fewer bounces\" --replaces sendgrid")]
pub(crate) struct Args {
    /// The decision, or a whole note with its front matter, or - for one on standard input
    #[arg(allow_hyphen_values = true)]
    text: String,
    /// A major one, which the seed layout keeps longest
    #[arg(long)]
    major: bool,
    #[command(flatten)]
    common: Common,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let weight = if self.major { Weight::Major } else { Weight::Minor };
        let mut fact = Fact { weight, ..Fact::default() };
        if let Some(note) = arguments::whole_note(&self.text)? {
            fact.read_document(&note)?;
        } else {
            let body = arguments::free_text(self.text)?;
            let title = text::headline(&body, 100).trim_end_matches('…').to_owned();
            fact.entry = Entry { title, body, ..Entry::default() };
        }
        fact.entry.note_type = Some(NoteType::Decision);
        self.common.write(context, fact)
    }
}
