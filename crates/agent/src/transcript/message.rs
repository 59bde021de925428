//! One message of a conversation, reduced to what was said and done.

use std::collections::HashSet;

use chrono::{DateTime, Local, NaiveDateTime};
use memkit_core::{paths, text};
use serde_json::Value;

use super::words;
use crate::event::Action;
use crate::tools;

/// Of a command, only the start says what was worked on. The rest is often a whole file.
const COMMAND_UNITS: usize = 300;

#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub speaker: Speaker,
    /// The words, then a line for each file or command worked on. Secrets are masked.
    pub text: String,
    /// Local time.
    pub time: Option<NaiveDateTime>,
    /// A digest of its id, which a fork's copy shares.
    pub id: Option<u64>,
    pub changed_files: Vec<String>,
    pub calls: Vec<Call>,
    /// The id of the call behind each of `changed_files`, where the call may yet fail.
    change_calls: Vec<String>,
    /// Where the words end in `text`.
    words_end: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Speaker {
    User,
    Agent,
    /// The client, marking a compaction.
    Compaction,
}

/// A tool call that names no file.
#[derive(Clone, Debug, PartialEq)]
pub enum Call {
    Shell(String),
    Mcp { server: String, tool: String },
    Other,
}

impl Message {
    /// `timestamp` is in the form of RFC 3339.
    pub(crate) fn new(speaker: Speaker, timestamp: Option<&str>) -> Self {
        let time = timestamp.and_then(|time| DateTime::parse_from_rfc3339(time).ok());
        Self {
            speaker,
            text: String::new(),
            time: time.map(|time| time.with_timezone(&Local).naive_local()),
            id: None,
            changed_files: Vec::new(),
            calls: Vec::new(),
            change_calls: Vec::new(),
            words_end: 0,
        }
    }

    /// What was said, without what was done after that.
    pub fn words(&self) -> &str {
        &self.text[..self.words_end]
    }

    pub(crate) fn unless_empty(self) -> Option<Self> {
        let is_empty = self.text.is_empty() && self.calls.is_empty();
        (!is_empty || self.speaker == Speaker::Compaction).then_some(self)
    }

    pub(crate) fn add_words(&mut self, said: &str) {
        self.add_line(&words::kept(said));
        self.words_end = self.text.len();
    }

    /// Adds a line such as `[$ cargo test]`.
    pub(crate) fn add_command(&mut self, command: String) {
        let start = text::clip(&text::one_line(&words::kept(&command)), COMMAND_UNITS);
        self.add_line(&format!("[$ {start}]"));
        self.calls.push(Call::Shell(command));
    }

    /// Adds a line such as `[Edit src/a.rs]`.
    pub(crate) fn add_change(&mut self, file: String) {
        self.add_line(&format!("[Edit {file}]"));
        self.changed_files.push(file);
    }

    /// Adds whatever a call of `tool` does. A client puts a sign between an MCP server's name and
    /// that of its tool: `mcp_memkit_note`, `memkit-note`.
    pub(crate) fn add_call(&mut self, tool: &str, input: &Value) {
        if let Some((server, tool)) = tool.rsplit_once(['_', '-'])
            && server.ends_with("memkit")
        {
            self.calls.push(Call::Mcp { server: server.into(), tool: tool.into() });
        }
        for action in tools::actions(tool, input) {
            match action {
                Action::Run(command) => self.add_command(command),
                Action::Read(file) => self.add_line(&format!("[Read {}]", paths::slashed(&file))),
                Action::Change { path, .. } => self.add_change(paths::slashed(&path)),
            }
        }
    }

    /// Notes that the changes added since the last such call are those of the call `id`.
    pub(crate) fn credit_changes(&mut self, id: &str) {
        self.change_calls.resize(self.changed_files.len(), id.to_owned());
    }

    pub(crate) fn drop_changes_of(&mut self, failed: &HashSet<String>) {
        let mut calls = self.change_calls.drain(..);
        self.changed_files.retain(|_| calls.next().is_none_or(|call| !failed.contains(&call)));
    }

    pub(crate) fn add_line(&mut self, words: &str) {
        if !self.text.is_empty() && !words.is_empty() {
            self.text.push('\n');
        }
        self.text += words;
    }
}
