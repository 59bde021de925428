//! A file of labels: prompts that stand alone, or the turns of conversations.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use memkit_agent::{Action, TextEdit, ToolCall};
use serde::Deserialize;

/// One line. The notes are given by their paths from the notes folder.
#[derive(Debug, Deserialize)]
pub struct Label {
    pub(super) prompt: String,
    pub(super) kind: Option<String>,
    /// Notes of which one should be shown. If empty, the prompt should get nothing.
    pub(super) relevant: Vec<String>,
    /// Notes that may be shown without counting as wrong.
    #[serde(default)]
    acceptable: Vec<String>,

    /// Consecutive lines with the same session are the turns of one conversation.
    pub(super) session: Option<serde_json::Value>,
    /// What the agent then did in that turn.
    #[serde(default)]
    pub(super) calls: Vec<LabelledCall>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum LabelledCall {
    Read(PathBuf),
    Edit(PathBuf),
    Run(String),
}

/// Reads the labels in the file `name`: one JSON object a line.
pub fn labels(name: &str, content: &str) -> Result<Vec<Label>> {
    const FORM: &str =
        r#"write one object a line, as {"prompt": "…", "relevant": ["a.md"], "acceptable": []}"#;
    let mut labels = Vec::new();
    for (line, number) in content.lines().zip(1..) {
        if !line.trim().is_empty() {
            let label = serde_json::from_str(line);
            labels.push(label.with_context(|| format!("{name}:{number}: not a label; {FORM}"))?);
        }
    }
    ensure!(!labels.is_empty(), "{name} holds no labels; {FORM}");
    Ok(labels)
}

impl Label {
    pub(super) fn allows(&self, note: &String) -> bool {
        self.relevant.contains(note) || self.acceptable.contains(note)
    }
}

impl LabelledCall {
    pub(super) fn with_id(&self, id: String) -> ToolCall {
        let action = match self {
            Self::Read(path) => Action::Read(path.clone()),
            Self::Edit(path) => Action::Change { path: path.clone(), edit: TextEdit::default() },
            Self::Run(line) => Action::Run(line.clone()),
        };
        ToolCall { id, actions: vec![action], ..ToolCall::default() }
    }
}
