//! `memkit import`.

use std::path::PathBuf;

use anyhow::Result;
use memkit_core::{paths, secrets, text};
use memkit_kit::ops::import;

use crate::arguments::{DryRun, Format, Private};
use crate::context::Context;
use crate::output::{self, DIM, PLAIN};

/// List the sections of a long instruction file, or move some into notes
#[derive(clap::Args)]
#[command(after_help = "Examples:
  memkit import AGENTS.md
  memkit import AGENTS.md --section Deploying --section \"Testing > Fixtures\"")]
pub(crate) struct Args {
    file: PathBuf,
    /// Move this section into a note, word for word: its heading, or its line. Repeatable
    #[arg(
        long = "section",
        value_name = "HEADING",
        allow_hyphen_values = true,
        conflicts_with = "json"
    )]
    sections: Vec<String>,
    #[command(flatten)]
    private: Private,
    #[command(flatten)]
    dry_run: DryRun,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        if !self.sections.is_empty() {
            let file = paths::normalize(&context.folder.join(&self.file));
            return context.write(self.dry_run, |kit, transaction| {
                let kit = kit.for_audience(self.private.into());
                import::import(&kit, transaction, &file, &self.sections)
            });
        }

        let content = context.file(&self.file)?;
        let sections = import::sections(&secrets::mask_file(&content));
        if self.format.json {
            return output::json(&sections);
        }
        output::styled(&[(DIM, "Tokens  Line  Section, with those below it")]);
        for section in &sections {
            let indent = "  ".repeat(section.above.len());
            output::styled(&[
                (PLAIN, &format!("{:>6}", section.tokens)),
                (DIM, &format!("{:>6}  ", section.line)),
                (PLAIN, &format!("{indent}{}", section.heading)),
            ]);
        }
        output::line(&format!(
            "{} has {} and about {} tokens. Move those that only some tasks need, with --section \
            HEADING.",
            self.file.display(),
            text::count(sections.len(), "section"),
            import::tokens(&content)
        ));
        Ok(())
    }
}
