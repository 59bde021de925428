//! One message of a conversation, reduced to what was said and done.

use chrono::NaiveDateTime;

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
    pub(crate) fn new(speaker: Speaker) -> Self {
        Self {
            speaker,
            text: String::new(),
            time: None,
            id: None,
            changed_files: Vec::new(),
            calls: Vec::new(),
        }
    }

    pub(crate) fn add_line(&mut self, words: &str) {
        if !self.text.is_empty() && !words.is_empty() {
            self.text.push('\n');
        }
        self.text += words;
    }
}
