//! What a tool call does. The clients have the same few tools, under names of their own.

use serde_json::Value;

use super::action::Action;
use super::edit::{Replacement, TextEdit};
use super::{patch, powershell};

/// The names of tools, in lower case.
const SHELLS: &[&str] = &["bash", "shell", "run_shell_command", "monitor", "powershell"];
const CHANGING: &[&str] = &[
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

/// The names of the parts of their input.
const PATH: &[&str] = &["file_path", "filePath", "notebook_path", "path"];
const FILE: &[&str] = &["file_path", "filePath", "notebook_path"];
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
        let line = input["command"].as_str();
        return Vec::from_iter(line.map(|line| Action::Run(as_shell_line(tool, line))));
    }
    if !is_among(tool, CHANGING) {
        // What a search calls `path` is a folder.
        let names = if is_among(tool, &["read", "view"]) { PATH } else { FILE };
        return Vec::from_iter(part(input, names).map(|path| Action::Read(path.into())));
    }

    let Some(path) = part(input, PATH) else {
        return input.as_str().or(part(input, PATCH)).map(patch::changes).unwrap_or_default();
    };
    let edits = [input].into_iter().chain(input["edits"].as_array().into_iter().flatten());
    let edit = TextEdit {
        content: part(input, CONTENT)
            .or(is_among(tool, &["delete"]).then_some(""))
            .map(str::to_owned),
        replacements: edits.filter_map(replacement).collect(),
    };
    vec![Action::Change { path: path.into(), edit }]
}

fn is_among(tool: &str, names: &[&str]) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(tool))
}

fn part<'a>(input: &'a Value, names: &[&str]) -> Option<&'a str> {
    names.iter().find_map(|name| input[name].as_str())
}

fn replacement(edit: &Value) -> Option<Replacement> {
    Some(Replacement {
        old: part(edit, OLD)?.to_owned(),
        new: part(edit, NEW)?.to_owned(),
        everywhere: EVERYWHERE.iter().any(|name| edit[name] == true),
    })
}

fn as_shell_line(tool: &str, line: &str) -> String {
    if is_among(tool, &["powershell"]) { powershell::as_posix(line) } else { line.to_owned() }
}
