//! One message of a conversation, reduced to what was said and done.

use std::path::Path;

use chrono::{DateTime, Local, NaiveDateTime};
use memkit_core::{paths, text};

use super::words;
use crate::tool_call::{Action, ToolCall};

/// Only a command's start says what was worked on. The rest is often a whole file.
const COMMAND_UNITS: usize = 300;

#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub speaker: Speaker,
    /// The words, then a line for each file or command worked on. Secrets are masked.
    pub text: String,
    /// Local time.
    pub time: Option<NaiveDateTime>,
    /// A digest of the message's id, which its copy in a forked session shares.
    pub id: Option<u64>,
    pub calls: Vec<ToolCall>,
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

impl Message {
    /// `timestamp` is in the form of RFC 3339.
    pub(crate) fn new(speaker: Speaker, timestamp: Option<&str>) -> Self {
        let time = timestamp.and_then(|time| DateTime::parse_from_rfc3339(time).ok());
        Self {
            speaker,
            text: String::new(),
            time: time.map(|time| time.with_timezone(&Local).naive_local()),
            id: None,
            calls: Vec::new(),
            words_end: 0,
        }
    }

    /// The message's prose, without the lines for the tool calls after it.
    pub fn words(&self) -> &str {
        &self.text[..self.words_end]
    }

    pub fn changed_files(&self) -> impl Iterator<Item = &Path> {
        self.calls.iter().flat_map(ToolCall::changed_files)
    }

    pub(crate) fn non_empty(self) -> Option<Self> {
        let is_empty = self.text.is_empty() && self.calls.is_empty();
        (!is_empty || self.speaker == Speaker::Compaction).then_some(self)
    }

    pub(crate) fn add_words(&mut self, text: &str) {
        self.add_line(&words::sanitize(text));
        self.words_end = self.text.len();
    }

    /// Adds the call, and for each thing that it does a line such as `[$ cargo test]` or
    /// `[Edit src/a.rs]`.
    pub(crate) fn add_call(&mut self, call: ToolCall) {
        for action in &call.actions {
            self.add_line(&match action {
                Action::Run(line) => {
                    // PowerShell is quoted as it was typed, and not as guards read it.
                    let typed = words::sanitize(call.input["command"].as_str().unwrap_or(line));
                    format!("[$ {}]", text::truncate(&text::one_line(&typed), COMMAND_UNITS))
                }
                Action::Read(path) => format!("[Read {}]", paths::slashed(path)),
                Action::Change { path, .. } => format!("[Edit {}]", paths::slashed(path)),
            });
        }
        self.calls.push(call);
    }

    pub(crate) fn add_line(&mut self, words: &str) {
        if !self.text.is_empty() && !words.is_empty() {
            self.text.push('\n');
        }
        self.text += words;
    }
}
