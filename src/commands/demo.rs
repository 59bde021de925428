//! `memkit demo`.

use anyhow::Result;
use serde_json::{Value, json};

use crate::context::Context;
use crate::embedded;
use crate::output::{self, BOLD, DIM, PLAIN};

/// What each step shows, and the prompt, or with `$` the command that Claude is about to run.
const STEPS: [(&str, &str); 6] = [
    ("A prompt that touches a note", "Run the migration on production tonight"),
    ("Other words, found by the note's cues", "customers say the totals are a cent off"),
    ("A decision that was reversed", "add the SendGrid template for receipts"),
    ("A promise whose time has come", "let's work on the invoice export"),
    ("A guard, before the command runs", "$cd shop && git push --force origin main"),
    ("Nothing fits, so nothing is said", "yes, go ahead"),
];

/// Run the real hook on an example pack, and show what Claude would get
#[derive(clap::Args)]
#[command(after_help = "Example:\n  memkit demo")]
pub(crate) struct Args {}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let (project, env) = (scratch.path().join("shop"), context.env.confined_to(scratch.path()));
        std::fs::create_dir_all(project.join(".git"))?;
        embedded::EXAMPLE.extract(&project)?;
        output::line(
            "The memory of a small web shop, in a temporary folder. Each answer comes from the hook's own code.",
        );
        for (about, step) in STEPS {
            let (who, typed, mut payload) = match step.strip_prefix('$') {
                Some(command) => (
                    "Claude runs: ",
                    command,
                    json!({"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": command}}),
                ),
                None => (
                    "You type: ",
                    step,
                    json!({"hook_event_name": "UserPromptSubmit", "prompt": step}),
                ),
            };
            (payload["cwd"], payload["session_id"]) = (json!(project), json!("demo"));
            let (answer, _) = memkit_recall::respond(&env, payload.to_string().as_bytes())?;
            let answer: Value =
                answer.map_or(Ok(Value::Null), |answer| serde_json::from_str(&answer))?;
            output::styled(&[(DIM, &format!("\n# {about}"))]);
            output::styled(&[(PLAIN, who), (BOLD, typed)]);
            match ["additionalContext", "permissionDecisionReason"]
                .iter()
                .find_map(|key| answer["hookSpecificOutput"][key].as_str())
            {
                Some(text) => output::line(&format!(
                    "Claude gets:\n{}",
                    text.lines()
                        .map(|line| format!("    {line}").trim_end().to_owned())
                        .collect::<Vec<_>>()
                        .join("\n")
                )),
                None => output::line("Claude gets nothing."),
            }
        }
        output::line("\nTo use it, run `memkit init` in a repository of your own.");
        Ok(())
    }
}
