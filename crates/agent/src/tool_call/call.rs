//! A [`ToolCall`], the same whether a hook reports it or a transcript has recorded it.

use std::path::Path;

use serde_json::Value;

use super::action::Action;
use super::tools;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ToolCall {
    /// Empty where the agent gives none. `REPLY/CALL` also tells which reply has sent it.
    pub id: String,
    /// The tool's name, as the client spells it.
    pub tool: String,
    pub input: Value,
    /// Empty for a tool that touches no file and runs no command. A patch has several.
    pub actions: Vec<Action>,
}

impl ToolCall {
    pub fn new(id: &str, tool: &str, input: Value) -> Self {
        Self {
            id: id.to_owned(),
            tool: tool.to_owned(),
            actions: tools::actions(tool, &input),
            input,
        }
    }

    pub fn shell_lines(&self) -> impl Iterator<Item = &str> {
        self.actions.iter().filter_map(|action| match action {
            Action::Run(line) => Some(line.as_str()),
            Action::Read(_) | Action::Change { .. } => None,
        })
    }

    /// The folder that a shell tool is told to run in, if any.
    pub fn shell_folder(&self) -> Option<&Path> {
        let names = ["workdir", "dir_path", "directory", "working_directory", "cwd"];
        names.iter().find_map(|name| self.input[name].as_str()).map(Path::new)
    }

    pub fn changed_files(&self) -> impl Iterator<Item = &Path> {
        self.actions.iter().filter_map(|action| match action {
            Action::Change { path, .. } => Some(path.as_path()),
            Action::Run(_) | Action::Read(_) => None,
        })
    }

    /// The name of the memkit MCP tool that is called, if any. Clients spell it
    /// `mcp__memkit__note`, `mcp_memkit_note` or `memkit-note`.
    pub fn memkit_tool(&self) -> Option<&str> {
        let (server, tool) = self.tool.rsplit_once(['_', '-'])?;
        server.trim_end_matches('_').ends_with("memkit").then_some(tool)
    }
}
