//! `memkit eval`.

use std::path::PathBuf;

use anyhow::Result;
use memkit_core::text;
use memkit_recall::eval::{self, Miss, Scores};
use memkit_store::Scope;

use crate::arguments::Format;
use crate::context::Context;
use crate::output::{self, BOLD};

/// Score recall on labelled prompts or conversations
#[derive(clap::Args)]
#[command(after_help = "Example:
  memkit eval prompts.jsonl

One object a line, with paths from the notes folder:
  {\"prompt\": \"…\", \"kind\": \"direct\", \"relevant\": [\"a.md\"], \"acceptable\": []}
The turns of a conversation stand in a row, and also have:
  \"session\": \"s1\",
  \"calls\": [{\"read\": \"a.rs\"}, {\"edit\": \"a.rs\"}, {\"run\": \"git push\"}]")]
pub(crate) struct Args {
    /// The labels
    file: PathBuf,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        context.project.require_pack()?;
        let labels = eval::labels(&self.file.to_string_lossy(), &context.file(&self.file)?)?;
        let report = context.read(Scope::Live, |store| eval::run(store, context.agent, &labels));
        if self.format.json {
            return output::json(&report);
        }

        let titles = match report.all.tokens {
            Some(_) => ["kind", "turns", "delivered", "quiet", "precision", "tokens"],
            None => ["kind", "prompts", "hit", "quiet", "precision", ""],
        };
        output::styled(&[(BOLD, &row(titles))]);
        for (kind, scores) in &report.by_kind {
            print_scores(kind, scores);
        }
        print_scores("all", &report.all);

        if !report.misses.is_empty() {
            output::styled(&[(BOLD, "\nMisses")]);
        }
        for miss in &report.misses {
            print_miss(miss);
        }
        Ok(())
    }
}

fn row([kind, prompts, hit, quiet, precision, tokens]: [&str; 6]) -> String {
    let row = format!("{kind:<14}{prompts:>8}{hit:>11}{quiet:>7}{precision:>11}{tokens:>8}");
    row.trim_end().to_owned()
}

fn print_scores(kind: &str, scores: &Scores) {
    let [hit, quiet, precision] = [scores.hit, scores.quiet, scores.precision].map(share);
    let tokens = scores.tokens.map(|tokens| format!("{tokens:.0}")).unwrap_or_default();
    output::line(&row([kind, &scores.prompts.to_string(), &hit, &quiet, &precision, &tokens]));
}

fn share(share: Option<f64>) -> String {
    share.map_or("-".into(), |share| format!("{share:.2}"))
}

fn print_miss(miss: &Miss) {
    output::line(&format!("[{}] {}", miss.kind, text::truncate(&text::one_line(&miss.prompt), 90)));
    output::line(&format!("    wanted {}; got {}", names(&miss.relevant), names(&miss.shown)));
}

fn names(notes: &[String]) -> String {
    if notes.is_empty() { "nothing".into() } else { notes.join(", ") }
}
