//! What a tool call does. The clients have the same few tools, under names of their own.

use serde_json::Value;

use super::action::{Action, Replacement, TextEdit};
use super::{patch, powershell};

/// The names of tools, in lower case.
const SHELLS: &[&str] = &["bash", "shell", "run_shell_command", "monitor", "powershell"];
const READERS: &[&str] = &["read", "read_file", "view"];
const EDITORS: &[&str] = &[
    "edit",
    "multiedit",
    "notebookedit",
    "write",
    "write_file",
    "replace",
    "create",
    "delete",
    "apply_patch",
    "patch",
];

/// The keys that clients use for each field of a tool's input.
const PATH: &[&str] = &["file_path", "filePath", "notebook_path", "path"];
const CONTENT: &[&str] = &["content", "contents", "file_text"];
const PATCH: &[&str] = &["command", "patchText", "patch", "input"];
const OLD: &[&str] = &["old_string", "oldString", "old_str"];
const NEW: &[&str] = &["new_string", "newString", "new_str"];
const EVERYWHERE: &[&str] = &["replace_all", "replaceAll", "allow_multiple"];

pub(crate) fn is_shell(tool: &str) -> bool {
    is_among(tool, SHELLS)
}

pub(crate) fn actions(tool: &str, input: &Value) -> Vec<Action> {
    if is_shell(tool) {
        let Some(line) = input["command"].as_str() else { return Vec::new() };
        let is_powershell = tool.eq_ignore_ascii_case("powershell");
        return vec![Action::Run(if is_powershell {
            powershell::as_posix(line)
        } else {
            line.into()
        })];
    }
    if is_among(tool, READERS) {
        return Vec::from_iter(string_field(input, PATH).map(|path| Action::Read(path.into())));
    }
    // Another tool's `path` may be a folder, a file to write, or nothing on this machine.
    if !is_among(tool, EDITORS) {
        return Vec::new();
    }

    let Some(path) = string_field(input, PATH) else {
        return input
            .as_str()
            .or(string_field(input, PATCH))
            .map(patch::changes)
            .unwrap_or_default();
    };
    let edits = [input].into_iter().chain(input["edits"].as_array().into_iter().flatten());
    let content =
        string_field(input, CONTENT).or(tool.eq_ignore_ascii_case("delete").then_some(""));
    let edit = TextEdit {
        content: content.map(str::to_owned),
        replacements: edits.filter_map(replacement).chain(new_cell(input)).collect(),
    };
    vec![Action::Change { path: path.into(), edit }]
}

fn is_among(tool: &str, names: &[&str]) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(tool))
}

fn string_field<'a>(input: &'a Value, names: &[&str]) -> Option<&'a str> {
    names.iter().find_map(|name| input[name].as_str())
}

fn replacement(edit: &Value) -> Option<Replacement> {
    Some(Replacement {
        old: string_field(edit, OLD)?.to_owned(),
        new: string_field(edit, NEW)?.to_owned(),
        everywhere: EVERYWHERE.iter().any(|name| edit[name] == true),
    })
}

/// The new text of a notebook's cell. What it replaces isn't told.
fn new_cell(input: &Value) -> Option<Replacement> {
    if input["edit_mode"] == "delete" {
        return None;
    }
    Some(Replacement { new: input["new_source"].as_str()?.to_owned(), ..Replacement::default() })
}
