//! `memkit decide`.

use anyhow::Result;
use memkit_core::{Entry, text};
use memkit_kit::facts::{self, Fact};

use super::note::Common;
use crate::context::{self, Context};

/// Record a decision and its reason
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  memkit decide \"Send mail through Postmark\" --why \"fewer bounces\" --replaces sendgrid"
)]
pub(crate) struct Args {
    /// The decision, or - for a whole note on standard input
    text: String,
    /// A major one, which the seed layout keeps longest
    #[arg(long)]
    major: bool,
    #[command(flatten)]
    common: Common,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let entry = match self.text.as_str() {
            "-" => facts::from_document(&context::stdin()?)?,
            said => Entry {
                title: text::headline(said, 100).trim_end_matches('…').to_owned(),
                body: self.text,
                ..Entry::default()
            },
        };
        self.common.write(
            context,
            Fact {
                entry: Entry { note_type: Some(memkit_core::NoteType::Decision), ..entry },
                major: self.major,
                ..Fact::default()
            },
        )
    }
}
