//! `memkit why`.

use std::path::PathBuf;

use anyhow::Result;
use memkit_agent::{Action, Event, EventKind, TextEdit, Verdict};
use memkit_core::{Guard, Kind, Selector, StepKind, StepPattern, When, text};
use memkit_recall::explain::{SHOWN, TURN_END, explained};
use memkit_recall::{Answer, Gate, Outcome, Pick, Reason};
use memkit_store::state::last_recall::{Explained, LAST_RECALL, LastRecall};
use memkit_store::{Scope, Store};
use serde_json::{Value, json};

use crate::arguments::{self, Format};
use crate::context::Context;
use crate::output::{self, BOLD, DIM, GOOD, PLAIN};
use crate::past;

/// Show what the agent would get with a prompt, what it would not, and why
#[derive(clap::Args)]
#[command(after_help = "Examples:
  memkit why \"run the migration on production\"
  memkit why --path src/billing/export.py
  memkit why --command \"git push -f\"
  memkit why --last
  memkit why --past lint-first.md")]
pub(crate) struct Args {
    /// A prompt, or - for standard input
    #[arg(required_unless_present_any = ["path", "command", "last", "past"])]
    #[arg(conflicts_with_all = ["path", "command", "last", "past"])]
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
    /// Try this entry's checks and guard on the project's past conversations
    #[arg(long, value_name = "ID", conflicts_with_all = ["path", "command", "last"])]
    past: Option<String>,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        if self.last {
            return print_last(context, self.format);
        }
        if let Some(id) = &self.past {
            return past::print(context, &Selector::new(id), self.format);
        }
        let is_edit = self.path.is_some();
        let kind = if let Some(path) = self.path {
            EventKind::before(Action::Change { path, edit: TextEdit::default() })
        } else if let Some(command) = self.command {
            EventKind::before(Action::Run(command))
        } else {
            EventKind::Prompt(arguments::text_or_stdin(self.prompt.join(" "))?)
        };
        let event = Event::new(kind, context.folder.clone());
        let (answer, has_text_checks) = context.read(Scope::Live, |store| {
            (memkit_recall::preview(store, context.agent, &event), checks_text_of_edits(store))
        });

        for problem in &answer.problems {
            output::warn(&problem.to_string());
        }
        if self.format.json {
            return output::json(&answer_json(&answer));
        }
        let follow_up = Gate::follow_up(context.project.config.strictness);
        for pick in &answer.picks {
            print(&explained(pick), &remarks(pick, follow_up));
            for (_, evidence) in &pick.findings {
                output::line(&format!("{:16}A check matches {evidence}.", ""));
            }
        }
        output::line(&conclusion(context.agent.name(), &event.kind, &answer));
        if is_edit && has_text_checks {
            output::line("Checks on an edit's text weren't tried; `why --past ID` tries them.");
        }
        Ok(())
    }
}

fn checks_text_of_edits(store: &Store) -> bool {
    let needs_text = |step: &StepPattern| {
        step.kind == StepKind::Create || step.kind == StepKind::Edit && step.is_about_text()
    };
    let has_one = |when: &When| when.checks.iter().flat_map(|check| &check.at).any(needs_text);
    !store.triggered(|when| has_one(when).then_some(())).is_empty()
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
        Some(_) if on == TURN_END => "the agent was made to go on".to_owned(),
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
    let is_once = |pick: &Pick| explained(pick).guard.is_none_or(|guard| guard == Guard::Once);
    let has_finding = answer.picks.iter().any(|pick| !pick.findings.is_empty());
    match (&answer.verdict, &answer.context) {
        (Some(Verdict::Deny(_)), _) if has_finding && answer.picks.iter().all(is_once) => {
            "The call would be refused, with the note as the reason, and pass if sent again.".into()
        }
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
    let findings = answer.picks.iter().flat_map(|pick| &pick.findings);
    json["matched"] = Value::from_iter(findings.map(|(_, evidence)| evidence.as_str()));
    json["decision"] = json!(answer.verdict.as_ref().map(<&str>::from));
    json
}

fn entries_json(entries: &[Explained]) -> Value {
    let (shown, not_shown): (Vec<_>, Vec<_>) =
        entries.iter().partition(|entry| entry.outcome == SHOWN);
    json!({"shown": shown, "not_shown": not_shown})
}
