//! `memkit why`.

use std::path::PathBuf;

use anyhow::Result;
use memkit_agent::{Action, Event, EventKind, TextEdit, Verdict};
use memkit_core::{Kind, text};
use memkit_recall::{Answer, Gate, Outcome, Pick, Reason};
use memkit_store::Scope;
use memkit_store::state::session::Session;
use serde_json::{Value, json};

use crate::arguments::{self, Format};
use crate::context::Context;
use crate::output::{self, BOLD, DIM, GOOD, PLAIN};

/// Explain what the hook would show, what it would not, and why
#[derive(clap::Args)]
#[command(after_help = "Examples:
  memkit why \"run the migration on production\"
  memkit why --path src/billing/export.py
  memkit why --command \"git push -f\"")]
pub(crate) struct Args {
    /// A prompt, or - for standard input
    #[arg(required_unless_present_any = ["path", "command"])]
    #[arg(conflicts_with_all = ["path", "command"])]
    prompt: Vec<String>,
    /// What changing this file would bring up
    #[arg(long, value_name = "FILE", conflicts_with = "command")]
    path: Option<PathBuf>,
    /// What running this command would bring up
    #[arg(long, value_name = "CMD")]
    command: Option<String>,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let kind = if let Some(path) = self.path {
            EventKind::before(Action::Change { path, edit: TextEdit::default() })
        } else if let Some(command) = self.command {
            EventKind::before(Action::Run(command))
        } else {
            EventKind::Prompt(arguments::text_or_stdin(self.prompt.join(" "))?)
        };
        let event = Event::new(kind, context.folder.clone());
        let answer = context.read(Scope::Live, |store| {
            memkit_recall::decide(store, &Session::default(), context.agent, &event).answer
        });

        for problem in &answer.problems {
            output::warn(&problem.to_string());
        }
        if self.format.json {
            return output::json(&answer_json(&answer));
        }
        for pick in &answer.picks {
            print_pick(pick, Gate::follow_up(context.project.config.strictness));
        }
        output::line(&conclusion(context.agent.name(), &answer));
        Ok(())
    }
}

fn outcome(pick: &Pick) -> &'static str {
    match pick.outcome {
        Outcome::Shown | Outcome::Wanted => "shown",
        Outcome::Named => "only named: no room",
        Outcome::NoRoom => "no room",
        Outcome::BelowGate => "below the gate",
        Outcome::Outranked => "outranked",
        Outcome::AlreadyShown => "already shown",
    }
}

/// `later` is the gate for the prompts that follow the first.
fn print_pick(pick: &Pick, later: Gate) {
    let style = if pick.outcome == Outcome::Shown { GOOD } else { DIM };
    output::styled(&[
        (style, &format!("{:<16}", outcome(pick))),
        (BOLD, &pick.entry.id.to_string()),
        (PLAIN, &format!("  {}", text::clip(&pick.entry.title, 70))),
    ]);

    let mut reason = format!("{:16}{}", "", pick.reason);
    if let Some(guard) = pick.entry.triggers.guard
        && matches!(pick.reason, Reason::Path(_) | Reason::Command(_))
    {
        reason += &format!("; guard: {guard}");
    }
    if let Reason::Score { score, .. } = pick.reason
        && pick.outcome == Outcome::Shown
        && pick.entry.kind != Kind::Observation
        && score < later.threshold
    {
        reason += &format!("; after a session's first prompt it needs {:.3}", later.threshold);
    }
    if pick.replaces {
        reason += "; in place of an entry that it superseded";
    }
    output::styled(&[(DIM, &reason)]);
}

fn conclusion(name: &str, answer: &Answer) -> String {
    match (&answer.verdict, &answer.context) {
        (Some(Verdict::Ask(_)), _) => "The user would be asked first.".into(),
        (Some(Verdict::Deny(_)), _) => {
            "The call would be refused, with the note as the reason.".into()
        }
        (None, Some(context)) => {
            format!("{name} would get about {} tokens.", text::tokens(context))
        }
        (None, None) if answer.picks.is_empty() => {
            format!("{name} would get nothing: no entry matches by more than everyday words.")
        }
        (None, None) => {
            format!("{name} would get nothing. A cue or a keyword makes a note easier to find.")
        }
    }
}

fn answer_json(answer: &Answer) -> Value {
    let not_shown = answer.picks.iter().filter(|pick| pick.outcome != Outcome::Shown);
    json!({
        "shown": answer.shown().map(pick_json).collect::<Value>(),
        "not_shown": not_shown.map(pick_json).collect::<Value>(),
        "context": answer.context,
        "decision": answer.verdict.as_ref().map(<&str>::from),
    })
}

fn pick_json(pick: &Pick) -> Value {
    let entry = &pick.entry;
    let score = if let Reason::Score { score, .. } = pick.reason { Some(score) } else { None };
    json!({
        "source": entry.id.path,
        "line": entry.id.line(),
        "kind": entry.kind,
        "title": entry.title,
        "score": score,
        "guard": entry.triggers.guard,
        "outcome": outcome(pick),
        "reason": pick.reason.to_string(),
    })
}
