//! One message of a conversation, reduced to what was said and done.

use std::path::{Path, PathBuf};

use chrono::{DateTime, Local, NaiveDateTime};
use memkit_core::{paths, text};

use super::words;
use crate::reply;
use crate::tool_call::{Action, ToolCall};

/// Only a command's start says what was worked on. The rest is often a whole file.
const COMMAND_UNITS: usize = 300;

#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub speaker: Speaker,
    /// The words, then a line for each file or command worked on. Secrets are masked.
    pub text: String,
    /// The agent's question, or the refused call, that a user's message answers. These are not the
    /// user's words, and no part of `text`. Secrets are masked.
    pub question: Option<String>,
    /// Local time.
    pub time: Option<NaiveDateTime>,
    /// A digest of the message's id, which its copy in a forked session shares.
    pub id: Option<u64>,
    /// As they were sent, with secrets and private parts. Only `text` is fit to be shown.
    pub calls: Vec<ToolCall>,
    /// The ids of those of `calls` that the record itself reports as failed.
    pub(crate) failed_calls: Vec<String>,
    /// The calls that the record itself reports as refused, or as failed with nothing done.
    pub(crate) calls_without_effect: Vec<ToolCall>,
    /// Where the agent was working, if the record says.
    pub(crate) folder: Option<PathBuf>,
    /// Whether the agent handed the turn back with this message, if the record says.
    pub(crate) ends_turn: Option<bool>,
    /// For a message that waited in a queue, the byte at which the model got it, if that is known.
    pub(crate) delivered_at: Option<u64>,
    /// Whether this is of a subagent's conversation, which some clients mix in with the main one.
    pub(crate) is_subagents: bool,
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
            question: None,
            time: time.map(|time| time.with_timezone(&Local).naive_local()),
            id: None,
            calls: Vec::new(),
            failed_calls: Vec::new(),
            calls_without_effect: Vec::new(),
            folder: None,
            ends_turn: None,
            delivered_at: None,
            is_subagents: false,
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

    /// Whether the user sent this of their own accord, and not as an answer to a call.
    pub(crate) fn is_prompt(&self) -> bool {
        self.speaker == Speaker::User && self.question.is_none()
    }

    /// Some clients write a message again as it changes, and its last form counts.
    pub(crate) fn replaces(&self, earlier: &Self) -> bool {
        self.id.is_some() && self.id == earlier.id
    }

    pub(crate) fn non_empty(self) -> Option<Self> {
        let is_empty =
            self.text.is_empty() && self.calls.is_empty() && self.calls_without_effect.is_empty();
        (!is_empty || self.speaker == Speaker::Compaction).then_some(self)
    }

    pub(crate) fn add_words(&mut self, text: &str) {
        let words = words::sanitize(text);
        if self.speaker == Speaker::User && reply::is_held_back(&words) {
            return;
        }
        self.add_line(&words);
        self.words_end = self.text.len();
    }

    /// Adds the user's `answer` to the agent's `question`.
    pub(crate) fn add_answer(&mut self, question: &str, answer: &str) {
        let length = self.text.len();
        self.add_words(answer);
        if self.text.len() > length {
            let earlier = self.question.take().map_or(String::new(), |earlier| earlier + "\n");
            self.question = Some(earlier + &text::one_line(&words::sanitize(question)));
        }
    }

    /// Adds the call, and for each thing that it does a line such as `[$ cargo test]` or
    /// `[Edit src/a.rs]`.
    pub(crate) fn add_call(&mut self, call: ToolCall) {
        // Any tool may have a `command`. PowerShell is quoted as typed, and not as guards read it.
        if let Some(command) = call.input["command"].as_str()
            && call.changed_files().next().is_none()
        {
            let command = text::one_line(&words::sanitize(command));
            self.add_line(&format!("[$ {}]", text::truncate(&command, COMMAND_UNITS)));
        }
        for action in &call.actions {
            match action {
                Action::Run(_) => {}
                Action::Read(path) => self.add_line(&format!("[Read {}]", paths::slashed(path))),
                Action::Change { path, .. } => {
                    self.add_line(&format!("[Edit {}]", paths::slashed(path)));
                }
            }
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
