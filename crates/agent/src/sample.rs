//! The sessions that `memkit demo` learns from, and carries on in another agent.

use std::path::{Path, PathBuf};

use memkit_core::Env;
use serde_json::{Value, json};

use crate::agent::Agent;
use crate::claude::{self, ClaudeCode};
use crate::codex::Codex;

const USER: &str = "user";
const AGENT: &str = "assistant";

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
        let edit = |file: &&str| call("Edit", &json!({"file_path": project.join(file)}));
        let edits = files.iter().map(edit).collect();
        Self::of(env, project, &[(USER, request.into()), (AGENT, edits), (AGENT, reply.into())])
    }

    /// In `project`, the agent ran `command`, and the user then said `remark`.
    pub fn of_remark(env: &Env, project: &Path, command: &str, remark: &str) -> Self {
        let run = json!([call("Bash", &json!({"command": command}))]);
        Self::of(env, project, &[(AGENT, run), (USER, remark.into())])
    }

    fn of(env: &Env, project: &Path, messages: &[(&str, Value)]) -> Self {
        let record = |(kind, content): &(&str, Value)| {
            json!({"type": kind, "cwd": project, "message": {"content": content}}).to_string()
                + "\n"
        };
        let path = claude::transcript_of(env, project, "5f0c2d1e");
        Self { first: &ClaudeCode, next: &Codex, path, text: messages.iter().map(record).collect() }
    }
}

fn call(tool: &str, input: &Value) -> Value {
    json!({"type": "tool_use", "name": tool, "input": input})
}
