//! `memkit cue`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use memkit_kit::cues;

use crate::context::{self, Context, DryRun};
use crate::output::Format;

/// Add cues to notes: what the user might type when a note matters
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  memkit cue memory/use-pnpm.md \"add a package\" \"install the dependencies\"\n  memkit cue --from cues.json\n  memkit cue --missing"
)]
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
        let wanted: Vec<(String, Vec<String>)> = match (self.id, self.from) {
            (Some(id), _) if self.cues == ["-"] => {
                vec![(id, context::stdin()?.lines().map(str::to_owned).collect())]
            }
            (Some(id), _) => vec![(id, self.cues)],
            (None, Some(file)) => {
                let form = || {
                    format!(
                        "{} is not a file of cues; write it as {{\"a.md\": [\"one cue\", \"another\"]}}",
                        file.display()
                    )
                };
                serde_json::from_str::<BTreeMap<_, _>>(&context.file(&file)?)
                    .with_context(form)?
                    .into_iter()
                    .collect()
            }
            (None, None) => {
                return super::list::print(
                    &cues::missing(&context.kit())?,
                    self.format,
                    "Every note has cues.",
                );
            }
        };
        context.write(self.dry_run, |kit, draft| cues::add(kit, draft, &wanted))
    }
}
