//! `memkit why`.

use std::path::PathBuf;

use anyhow::Result;
use memkit_agent::{Action, Event, EventKind, TextEdit, Verdict};
use memkit_core::{Kind, text};
use memkit_recall::explain::{SHOWN, explained};
use memkit_recall::{Answer, Gate, Outcome, Pick, Reason};
use memkit_store::Scope;
use memkit_store::state::last_recall::{Explained, LAST_RECALL, LastRecall};
use serde_json::{Value, json};

use crate::arguments::{self, Format};
use crate::context::Context;
use crate::output::{self, BOLD, DIM, GOOD, PLAIN};

/// Explain what the hook would show, what it would not, and why
#[derive(clap::Args)]
#[command(after_help = "Examples:
  memkit why \"run the migration on production\"
  memkit why --path src/billing/export.py
  memkit why --command \"git push -f\"
  memkit why --last")]
pub(crate) struct Args {
    /// A prompt, or - for standard input
    #[arg(required_unless_present_any = ["path", "command", "last"])]
    #[arg(conflicts_with_all = ["path", "command", "last"])]
    prompt: Vec<String>,
    /// What changing this file would bring up
    #[arg(long, value_name = "FILE", conflicts_with = "command")]
    path: Option<PathBuf>,
    /// What running this command would bring up
    #[arg(long, value_name = "CMD")]
    command: Option<String>,
    /// Explain the latest recall in this project instead
    #[arg(long, conflicts_with_all = ["path", "command"])]
    last: bool,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        if self.last {
            return print_last(context, self.format);
        }
        let kind = if let Some(path) = self.path {
            EventKind::before(Action::Change { path, edit: TextEdit::default() })
        } else if let Some(command) = self.command {
            EventKind::before(Action::Run(command))
        } else {
            EventKind::Prompt(arguments::text_or_stdin(self.prompt.join(" "))?)
        };
        let event = Event::new(kind, context.folder.clone());
        let answer =
            context.read(Scope::Live, |store| memkit_recall::preview(store, context.agent, &event));

        for problem in &answer.problems {
            output::warn(&problem.to_string());
        }
        if self.format.json {
            return output::json(&answer_json(&answer));
        }
        let follow_up = Gate::follow_up(context.project.config.strictness);
        for pick in &answer.picks {
            print(&explained(pick), &remarks(pick, follow_up));
        }
        output::line(&conclusion(context.agent.name(), &event.kind, &answer));
        Ok(())
    }
}

fn print_last(context: &Context, format: Format) -> Result<()> {
    let last = LAST_RECALL.load(&context.env, &context.project.root);
    if format.json {
        let entries = last.as_ref().map_or(&[][..], |last| &last.entries);
        let mut json = entries_json(entries);
        json["decision"] = json!(last.as_ref().map(|last| &last.decision));
        json["time"] = json!(last.as_ref().map(|last| last.time));
        return output::json(&json);
    }
    let Some(LastRecall { time, on, tokens, decision, entries }) = last else {
        output::line("Nothing has been recalled in this project yet.");
        return Ok(());
    };

    let effect = match decision.as_deref() {
        Some("ask") => "the user was asked first".to_owned(),
        Some(_) => "the call was refused".to_owned(),
        None => format!("about {tokens} tokens"),
    };
    output::line(&format!(
        "The latest recall, on {on} at {}: {effect}.",
        time.format("%Y-%m-%d %H:%M")
    ));
    for entry in &entries {
        print(entry, "");
    }
    if entries.iter().any(|entry| entry.outcome == SHOWN && entry.score.is_some()) {
        output::line("If one was beside the point: memkit edit ID --not-for \"that prompt\"");
    }
    Ok(())
}

fn print(entry: &Explained, remarks: &str) {
    let style = if entry.outcome == SHOWN { GOOD } else { DIM };
    output::styled(&[
        (style, &format!("{:<15} ", entry.outcome)),
        (BOLD, &entry.id),
        (PLAIN, &format!("  {}", text::truncate(&entry.title, 70))),
        (DIM, if entry.private { "  (private)" } else { "" }),
    ]);
    output::styled(&[(DIM, &format!("{:16}{}{remarks}", "", entry.reason))]);
}

/// `later` is the gate for the prompts that follow the first.
fn remarks(pick: &Pick, later: Gate) -> String {
    let mut remarks = String::new();
    if let Some(guard) = pick.entry.when.guard
        && matches!(pick.reason, Reason::Path(_) | Reason::Command(_))
    {
        remarks += &format!("; guard: {guard}");
    }
    if let Reason::Score { score, .. } = pick.reason
        && pick.outcome == Outcome::Shown
        && pick.entry.kind != Kind::Observation
        && score < later.threshold
    {
        remarks += &format!("; after a session's first prompt it needs {:.3}", later.threshold);
    }
    if pick.replaces {
        remarks += "; in place of an entry that it superseded";
    }
    if let Some(file) = &pick.missing_file {
        remarks += &format!("; stale: {file} is gone");
    }
    remarks
}

fn conclusion(name: &str, event: &EventKind, answer: &Answer) -> String {
    match (&answer.verdict, &answer.context) {
        (Some(Verdict::Ask(_)), _) => "The user would be asked first.".into(),
        (Some(Verdict::Deny(_)), _) => {
            "The call would be refused, with the note as the reason.".into()
        }
        (None, Some(context)) => {
            format!("{name} would get about {} tokens.", text::tokens(context))
        }
        (None, None) => format!("{name} would get {}", why_nothing(event, &answer.picks)),
    }
}

fn why_nothing(event: &EventKind, picks: &[Pick]) -> &'static str {
    if picks.is_empty() && matches!(event, EventKind::BeforeTool(_)) {
        "nothing: no entry has a trigger that matches."
    } else if picks.is_empty() {
        "nothing: no entry matches by more than everyday words."
    } else if picks.iter().any(|pick| pick.outcome == Outcome::Loaded) {
        "nothing more: it loads that file at every start."
    } else if picks.iter().any(|pick| pick.outcome == Outcome::NotFor) {
        "nothing. `memkit edit ID --drop-not-for` lets a note come again."
    } else {
        "nothing. A cue or a keyword makes a note easier to find."
    }
}

fn answer_json(answer: &Answer) -> Value {
    let mut json = entries_json(&Vec::from_iter(answer.picks.iter().map(explained)));
    json["context"] = json!(answer.context);
    json["decision"] = json!(answer.verdict.as_ref().map(<&str>::from));
    json
}

fn entries_json(entries: &[Explained]) -> Value {
    let (shown, not_shown): (Vec<_>, Vec<_>) =
        entries.iter().partition(|entry| entry.outcome == SHOWN);
    json!({"shown": shown, "not_shown": not_shown})
}
