//! Tells what a person typed from what the client, a hook or another agent sent in their name.

use crate::transcript::words;

/// How the texts start that are recorded as prompts, though no person typed them.
const NOT_TYPED: [&str; 17] = [
    // The client.
    "<local-command-",
    "<bash-",
    "[Request interrupted",
    "Caveat: The messages below",
    "This session is being continued from",
    "Base directory for this skill:",
    "Tool loaded.",
    "<tick>",
    // Background tasks, and hooks.
    "<task-notification>",
    r#"{"task_id":"#,
    "Stop hook feedback:",
    "Stop hook additional context:",
    "<user-prompt-submit-hook>",
    // Other agents, and MCP servers.
    "<teammate-message",
    "<cross-session-message",
    "Another Claude session sent a message",
    "<channel ",
];
/// The elements that an editor adds to a prompt.
const FROM_EDITOR: [&str; 4] =
    ["ide_opened_file", "ide_selection", "ide_diagnostics", "system_instruction"];

/// A session that carries out an approved plan starts with it. The agent wrote the plan.
const PLAN: &str = "Implement the following plan:\n";
const PLAN_FEEDBACK: &str = "\nUser feedback on this plan: ";

const REFUSALS: [&str; 2] = ["The user doesn't want to", "Permission for this tool use was denied"];
const REASON: &str = "he user said:";
/// The client's advice to the model, after a reason or in place of one.
const ADVICE: [&str; 2] =
    ["Note: The user's next message may contain", "The user wants to clarify these questions."];

/// The person's part of a prompt.
pub(super) fn in_prompt(text: String) -> Option<String> {
    let elements = FROM_EDITOR.iter().chain(&["system-reminder"]);
    let text = elements.fold(text, |text, name| words::without(text, name));
    let text = text.trim();
    if text.starts_with("<command-name>") || text.starts_with("<command-message>") {
        return command_line(text);
    }
    (!NOT_TYPED.iter().any(|start| text.starts_with(start))).then(|| text.to_owned())
}

/// What the person added on approving a plan, if `text` is that plan.
pub(super) fn beside_plan(text: &str) -> Option<&str> {
    let plan = text.strip_prefix(PLAN)?;
    Some(plan.rsplit_once(PLAN_FEEDBACK).map_or("", |(_, feedback)| feedback))
}

/// The reason that a person gave, if `error` is the result of a call that they refused.
pub(super) fn in_refusal(error: &str) -> Option<&str> {
    REFUSALS.iter().find(|start| error.starts_with(*start))?;
    let (_, reason) = error.split_once(REASON)?;
    let end = ADVICE.iter().filter_map(|advice| reason.find(advice)).min();
    Some(&reason[..end.unwrap_or(reason.len())])
}

/// Whether `text` starts with a slash command, and not with a path.
pub(super) fn is_command(text: &str) -> bool {
    let first_word = text.split_whitespace().next().unwrap_or_default();
    first_word.strip_prefix('/').is_some_and(|name| !name.contains('/'))
}

/// `/name`, if `text` is a command for the model. In one of the client's own, the name is first.
pub(super) fn command_for_model(text: &str) -> Option<String> {
    command_name(text.strip_prefix("<command-message>")?)
}

/// `/name arguments`. A command without arguments says nothing.
fn command_line(text: &str) -> Option<String> {
    let name = command_name(text)?;
    let arguments = text.split_once("<command-args>")?.1.rsplit_once("</command-args>")?.0.trim();
    (!arguments.is_empty()).then(|| format!("{name} {arguments}"))
}

fn command_name(text: &str) -> Option<String> {
    let name = text.split_once("<command-name>")?.1.split_once("</command-name>")?.0;
    Some(format!("/{}", name.trim_start_matches('/')))
}
