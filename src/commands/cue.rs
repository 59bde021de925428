//! `memkit cue`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use memkit_core::Selector;
use memkit_kit::ops::cue::{self, Cues};

use crate::arguments::{self, DryRun, Format};
use crate::context::Context;
use crate::{json, output};

/// Add cues to notes: what the user might type when a note matters
#[derive(clap::Args)]
#[command(after_help = "Examples:
  memkit cue memory/use-pnpm.md \"add a package\" \"install the dependencies\"
  memkit cue --from cues.json
  memkit cue --missing")]
pub(crate) struct Args {
    /// The note: its path, or words that match only it
    #[arg(required_unless_present_any = ["from", "missing"], requires = "cues")]
    id: Option<String>,
    /// The cues, or - for one a line on standard input
    #[arg(value_name = "CUE")]
    cues: Vec<String>,
    /// A JSON object that gives a list of cues for each ID, or - for standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["id", "missing"])]
    from: Option<PathBuf>,
    /// List the notes that have no cues
    #[arg(long, conflicts_with = "id")]
    missing: bool,
    #[command(flatten)]
    dry_run: DryRun,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let requests = match (self.id, self.from) {
            (Some(id), _) => vec![Cues { note: Selector::new(&id), cues: given(self.cues)? }],
            (None, Some(file)) => in_file(context, &file)?,
            (None, None) => return list_missing(context, self.format),
        };
        context.write(self.dry_run, |kit, transaction| cue::cue(kit, transaction, &requests))
    }
}

fn given(cues: Vec<String>) -> Result<Vec<String>> {
    if cues != [arguments::STDIN] {
        return Ok(cues);
    }
    Ok(arguments::stdin()?.lines().map(str::to_owned).collect())
}

fn in_file(context: &Context, file: &Path) -> Result<Vec<Cues>> {
    const FORM: &str = r#"{"a.md": ["one cue", "another"]}"#;
    let by_id: BTreeMap<String, Vec<String>> = serde_json::from_str(&context.file(file)?)
        .with_context(|| format!("{} is not a file of cues; write it as {FORM}", file.display()))?;
    Ok(by_id.into_iter().map(|(id, cues)| Cues { note: Selector::new(&id), cues }).collect())
}

fn list_missing(context: &Context, format: Format) -> Result<()> {
    let entries = cue::missing(&context.kit())?;
    if format.json {
        return output::json(&json::entries(&entries));
    }
    output::headings(&entries, "Every note has cues.");
    Ok(())
}
