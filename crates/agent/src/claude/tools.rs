//! What Claude Code's tools are given, and what they give back.

use std::path::PathBuf;

use memkit_core::text;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::event::{Action, Replacement, Task, TextEdit};

#[derive(Default, Deserialize)]
struct ToolInput {
    command: Option<String>,
    #[serde(alias = "notebook_path")]
    file_path: Option<PathBuf>,
    /// From `Write`.
    content: Option<String>,
    /// From `Edit`.
    #[serde(flatten)]
    edit: Edit,
    /// From `MultiEdit`.
    #[serde(default)]
    edits: Vec<Edit>,
}

#[derive(Default, Deserialize)]
struct Edit {
    old_string: Option<String>,
    new_string: Option<String>,
    replace_all: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Printed {
    stdout: String,
    stderr: String,
}

#[derive(Default, Deserialize)]
struct Planned {
    plan: Option<String>,
}

pub(super) fn action(tool: &str, input: Option<&RawValue>) -> Option<Action> {
    let input: ToolInput = read(input);
    match (tool, input.file_path) {
        ("Edit" | "MultiEdit" | "Write" | "NotebookEdit", Some(path)) => {
            let edits = [input.edit].into_iter().chain(input.edits);
            let replacements = edits.filter_map(replacement).collect();
            Some(Action::Change { path, edit: TextEdit { content: input.content, replacements } })
        }
        (_, Some(path)) => Some(Action::Read(path)),
        ("Bash" | "Monitor", None) => input.command.map(Action::Run),
        ("PowerShell", None) => input.command.map(|line| Action::Run(as_shell_line(&line))),
        (_, None) => None,
    }
}

/// A line of PowerShell, as far as a POSIX shell would run the same programs. There a backtick
/// escapes, a backslash parts a path, and braces hold commands.
fn as_shell_line(line: &str) -> String {
    let line = text::unix_lines(line).replace("`\n", " ").replace('\\', "/").replace("`\"", "\\\"");
    let line = line.replace('`', "").replace(['{', '}'], ";");
    // `$out = git push`
    line.replace(" = ", " ; ")
}

fn replacement(edit: Edit) -> Option<Replacement> {
    let everywhere = edit.replace_all == Some(true);
    Some(Replacement { old: edit.old_string?, new: edit.new_string?, everywhere })
}

/// The task of a call that starts a subagent. Older clients call that tool `Task`.
pub(super) fn task(tool: &str, input: Option<&RawValue>) -> Option<Task> {
    if !matches!(tool, "Agent" | "Task") {
        return None;
    }
    let input: Value = read(input);
    Some(Task { text: input["prompt"].as_str()?.to_owned(), input })
}

/// The input of `task`, with `context` after its text.
pub(super) fn with_context(task: &Task, context: &str) -> Value {
    let mut input = task.input.clone();
    input["prompt"] = format!("{}\n\n{context}", task.text).into();
    input
}

/// The plan as the user approved it, which may be after an edit.
pub(super) fn plan(response: Option<&RawValue>, input: Option<&RawValue>) -> Option<String> {
    read::<Planned>(response).plan.or_else(|| read::<Planned>(input).plan)
}

/// What a command printed. A failed one has it all in its `error`.
pub(super) fn output(response: Option<&RawValue>, error: Option<&RawValue>) -> String {
    let Printed { stdout, stderr } = read(response);
    [stdout, stderr, read(error)].join("\n")
}

/// Whatever is missing or of another shape counts as empty.
fn read<T: DeserializeOwned + Default>(json: Option<&RawValue>) -> T {
    let Some(json) = json.map(RawValue::get) else { return T::default() };
    let mended = || serde_json::from_str(&text::without_half_characters(json));
    serde_json::from_str(json).or_else(|_| mended()).unwrap_or_default()
}
