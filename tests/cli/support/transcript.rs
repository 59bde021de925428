//! Writes past conversations as the client keeps them: a file each, with a JSON record a line.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::reply::with;
use crate::support::sandbox::Sandbox;

#[derive(Clone)]
pub(crate) struct Transcript {
    day: &'static str,
    records: Vec<Value>,
}

impl Transcript {
    pub(crate) fn on(day: &'static str) -> Self {
        Self { day, records: Vec::new() }
    }

    /// What the user typed, and the answer.
    pub(crate) fn exchange(self, asked: &str, answered: &str) -> Self {
        self.message("user", json!(asked))
            .message("assistant", json!([{"type": "text", "text": answered}]))
    }

    pub(crate) fn call(self, tool: &str, input: Value) -> Self {
        self.message("assistant", json!([{"type": "tool_use", "name": tool, "input": input}]))
    }

    /// The same message has the same `uuid` in every transcript, as it has in a fork.
    pub(crate) fn message(self, role: &str, content: Value) -> Self {
        let record = json!({
            "type": role,
            "uuid": format!("{}{content}", self.day).replace(['"', '\\'], ""),
            "timestamp": format!("{}T12:00:00.000Z", self.day),
            "message": {"role": role, "content": content},
        });
        self.record(record)
    }

    pub(crate) fn record(mut self, record: Value) -> Self {
        self.records.push(record);
        self
    }

    /// Saves it as the session `id`, held at the repository's root.
    pub(crate) fn save(&self, sandbox: &Sandbox, id: &str) -> PathBuf {
        self.save_in(sandbox, &sandbox.root, id)
    }

    pub(crate) fn save_in(&self, sandbox: &Sandbox, folder: &Path, id: &str) -> PathBuf {
        let path = sandbox.client_folder(folder).join(format!("{id}.jsonl"));
        sandbox.write(&path, self.text(folder));
        path
    }

    /// The file's content, for a session held in `folder`.
    pub(crate) fn text(&self, folder: &Path) -> String {
        let records = self.records.iter().cloned();
        records.map(|record| with(record, json!({"cwd": folder})).to_string() + "\n").collect()
    }
}
