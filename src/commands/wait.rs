//! `memkit wait`.

use anyhow::Result;
use memkit_kit::ops::wait::{self, NewItem};

use crate::arguments::{self, DryRun, Matching, Private};
use crate::context::Context;

/// Add an open item. It comes up when its time has come
#[derive(clap::Args)]
#[command(after_help = "Examples:
  memkit wait \"When we touch the invoice export, add the VAT column.\" --path 'src/billing/**'
  memkit wait \"Rotate the staging key\" --due \"in 2 weeks\"")]
pub(crate) struct Args {
    /// Best as "When X, do Y". With -, standard input
    #[arg(allow_hyphen_values = true)]
    text: String,
    #[command(flatten)]
    matching: Matching,
    /// The day from which it comes up: 2027-01-15, friday, "in 2 weeks"
    #[arg(long, value_name = "DATE")]
    due: Option<String>,
    /// Whose it is
    #[arg(long, value_name = "NAME")]
    owner: Option<String>,
    #[command(flatten)]
    private: Private,
    #[command(flatten)]
    dry_run: DryRun,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let item = NewItem {
            text: arguments::free_text(self.text)?,
            when: self.matching.into(),
            due: self.due,
            owner: self.owner,
        };
        context.write(self.dry_run, |kit, transaction| {
            wait::wait(&kit.for_audience(self.private.into()), transaction, &item)
        })
    }
}
