//! `memkit eval`.

use std::path::PathBuf;

use anyhow::Result;
use memkit_core::text;
use memkit_recall::eval;
use memkit_store::Scope;

use crate::context::Context;
use crate::output::{self, BOLD, Format};

/// Score recall on labelled prompts
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  memkit eval prompts.jsonl\n\nOne object a line, with paths from the notes folder:\n  {\"prompt\": \"…\", \"kind\": \"direct\", \"relevant\": [\"a.md\"], \"acceptable\": []}"
)]
pub(crate) struct Args {
    /// The labels
    file: PathBuf,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        context.kit().require_pack()?;
        let labels = eval::labels(&self.file.to_string_lossy(), &context.file(&self.file)?)?;
        let report = context.read(Scope::Live, |store| eval::run(store, context.agent, &labels));
        if self.format.json {
            return output::json(&report);
        }
        output::styled(&[(
            BOLD,
            &format!("{:<14}{:>8}{:>7}{:>7}{:>11}", "kind", "prompts", "hit", "quiet", "precision"),
        )]);
        for (kind, scores) in report
            .by_kind
            .iter()
            .map(|(kind, scores)| (kind.as_str(), scores))
            .chain([("all", &report.all)])
        {
            let [hit, quiet, precision] = [scores.hit, scores.quiet, scores.precision]
                .map(|share| share.map_or("-".into(), |share| format!("{share:.2}")));
            output::line(&format!(
                "{kind:<14}{:>8}{hit:>7}{quiet:>7}{precision:>11}",
                scores.prompts
            ));
        }
        if !report.misses.is_empty() {
            output::styled(&[(BOLD, "\nMisses")]);
        }
        for miss in &report.misses {
            let [wanted, shown] = [&miss.relevant, &miss.shown]
                .map(|notes| if notes.is_empty() { "nothing".into() } else { notes.join(", ") });
            output::line(&format!(
                "[{}] {}\n    wanted {wanted}; got {shown}",
                miss.kind,
                text::clip(&text::one_line(&miss.prompt), 90)
            ));
        }
        Ok(())
    }
}
