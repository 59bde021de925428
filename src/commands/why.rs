//! `memkit why`.

use std::path::PathBuf;

use anyhow::Result;
use memkit_core::text;
use memkit_recall::tool::{self, Call, Input};
use memkit_recall::{Answer, Outcome, Pick, Reason, prompt};
use memkit_store::{Scope, Session, Store};
use serde_json::json;

use crate::context::{self, Context};
use crate::output::{self, BOLD, DIM, Format, GOOD, PLAIN};

/// Explain what the hook would show, what it would not, and why
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  memkit why \"run the migration\"\n  memkit why --path src/billing/export.py\n  memkit why --command \"git push -f\""
)]
pub(crate) struct Args {
    /// A prompt, or - for standard input
    #[arg(required_unless_present_any = ["path", "command"], conflicts_with_all = ["path", "command"])]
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
        let text = context::text_or_stdin(self.prompt.join(" "))?;
        let input = Input { file_path: self.path, command: self.command, ..Input::default() };
        let tool = if input.command.is_some() { "Bash" } else { "Edit" };
        let call = Call {
            tool,
            input: &input,
            folder: &context.folder,
            id: "",
            agent: "",
            transcript: None,
            remembered: true,
        };
        let answer = |store: &Store| {
            if self.prompt.is_empty() {
                tool::answer(store, &mut Session::default(), &call)
            } else {
                prompt::answer(store, &mut Session::default(), &text, None)
            }
        };
        let answer = context.read(Scope::Live, answer);
        answer.problems.iter().for_each(|problem| output::warn(&problem.to_string()));
        if self.format.json {
            return output::json(&as_json(&answer));
        }
        print(&answer);
        Ok(())
    }
}

fn verdict(pick: &Pick) -> &'static str {
    match pick.outcome {
        Outcome::Shown | Outcome::Wanted => "shown",
        Outcome::Named => "only named: no room",
        Outcome::NoRoom => "no room",
        Outcome::BelowGate => "below the gate",
        Outcome::Outranked => "outranked",
        Outcome::AlreadyShown => "already shown",
    }
}

fn as_json(answer: &Answer) -> serde_json::Value {
    let described = |pick: &Pick| {
        let (entry, score) = (
            &pick.entry,
            if let Reason::Score { score, .. } = pick.reason { Some(score) } else { None },
        );
        json!({"source": entry.id.path, "line": entry.id.line(), "kind": entry.kind, "title": entry.title, "score": score, "guard": entry.triggers.guard, "outcome": verdict(pick), "reason": pick.reason.to_string()})
    };
    let (shown, held): (Vec<&Pick>, Vec<&Pick>) =
        answer.picks.iter().partition(|pick| pick.outcome == Outcome::Shown);
    let [shown, held] =
        [shown, held].map(|picks| picks.into_iter().map(described).collect::<Vec<_>>());
    json!({"shown": shown, "not_shown": held, "context": answer.context, "decision": answer.decision.as_ref().map(|decision| decision.0)})
}

fn print(answer: &Answer) {
    for pick in &answer.picks {
        let guard = pick
            .entry
            .triggers
            .guard
            .filter(|_| matches!(pick.reason, Reason::Path(_) | Reason::Command(_)))
            .map(|guard| format!("; guard: {guard}"));
        let notes =
            [guard, pick.replaces.then(|| "; in place of an entry that it superseded".to_owned())]
                .into_iter()
                .flatten()
                .collect::<String>();
        let style = if pick.outcome == Outcome::Shown { GOOD } else { DIM };
        output::styled(&[
            (style, &format!("{:<16}", verdict(pick))),
            (BOLD, &pick.entry.id.to_string()),
            (PLAIN, &format!("  {}", text::clip(&pick.entry.title, 70))),
        ]);
        output::styled(&[(DIM, &format!("{:16}{}{notes}", "", pick.reason))]);
    }
    output::line(&match (&answer.decision, &answer.context) {
        (Some(("ask", _)), _) => "The user would be asked first.".into(),
        (Some(_), _) => "The call would be refused, with the note as the reason.".into(),
        (None, Some(context)) => {
            format!("Claude would get about {} tokens.", text::tokens(context))
        }
        (None, None) if answer.picks.is_empty() => {
            "Claude would get nothing: no entry matches.".into()
        }
        (None, None) => {
            "Claude would get nothing. A cue or a keyword makes a note easier to find.".into()
        }
    });
}
