//! `memkit wake`.

use anyhow::{Context as _, Result};
use memkit_core::secrets;
use memkit_pack::Part;
use memkit_pack::handoff::Handoff;
use memkit_store::Scope;
use serde_json::json;

use crate::context::Context;
use crate::output::{self, Format};

/// Print the wake-up note
#[derive(clap::Args)]
#[command(after_help = "Example:\n  memkit wake --all")]
pub(crate) struct Args {
    /// The whole briefing: open items, latest diary entries and the index too
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    format: Format,
}

pub(crate) fn briefing(context: &Context) -> Result<String> {
    let answer = context.read(Scope::Live, memkit_recall::whole_briefing);
    answer.problems.iter().for_each(|problem| output::warn(&problem.to_string()));
    answer.context.map_or_else(
        || context.kit().require_pack().map(|()| String::new()),
        |briefing| Ok(briefing + "\n"),
    )
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let project = &context.project;
        let source = project.shown(&project.file(Part::Handoff));
        let (text, date) = if self.all {
            (briefing(context)?, None)
        } else {
            context.kit().require_pack()?;
            let handoff = Handoff::read(project)?.with_context(|| {
                format!("there is no {source} yet; `memkit close` writes one, and `memkit wake --all` shows the rest")
            })?;
            (secrets::mask(&handoff.text).into_owned(), handoff.written(project))
        };
        if self.format.json {
            return output::json(&json!({"source": source, "date": date, "body": text}));
        }
        output::text(&text);
        Ok(())
    }
}
