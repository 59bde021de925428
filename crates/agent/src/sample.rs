//! A session that `memkit demo` carries on in another agent.

use std::path::{Path, PathBuf};

use memkit_core::Env;
use serde_json::{Value, json};

use crate::agent::Agent;
use crate::claude::{self, ClaudeCode};
use crate::codex::Codex;

pub struct Sample {
    /// The agent that ran the session, and the agent that continues it.
    pub first: &'static dyn Agent,
    pub next: &'static dyn Agent,
    /// The path and the content of the first agent's transcript.
    pub path: PathBuf,
    pub text: String,
}

impl Sample {
    /// In `project`, the user made `request`, and the agent changed `files` and said `reply`.
    pub fn new(env: &Env, project: &Path, request: &str, files: &[&str], reply: &str) -> Self {
        let record = |kind: &str, content: Value| {
            json!({"type": kind, "cwd": project, "message": {"content": content}}).to_string()
                + "\n"
        };
        let edit = |file: &&str| {
            let input = json!({"file_path": project.join(file)});
            json!({"type": "tool_use", "name": "Edit", "input": input})
        };
        let records = [
            record("user", request.into()),
            record("assistant", files.iter().map(edit).collect()),
            record("assistant", reply.into()),
        ];
        let path = claude::transcript_of(env, project, "5f0c2d1e");
        Self { first: &ClaudeCode, next: &Codex, path, text: records.concat() }
    }
}
