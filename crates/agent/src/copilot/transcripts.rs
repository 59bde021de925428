//! Copilot CLI's transcripts: `session-state/ID/events.jsonl`, for all projects together.

use std::path::{Path, PathBuf};

use memkit_core::Env;
use serde::Deserialize;
use serde_json::Value;

use super::info::INFO;
use crate::info::AgentInfo;
use crate::tool_call::ToolCall;
use crate::transcript::{Message, Origin, Search, Speaker, Transcript, TranscriptFormat, reader};

pub(super) const FILE: &str = "events.jsonl";
const SESSIONS: &str = "session-state";

pub(super) struct CopilotTranscripts;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CopilotRecord {
    #[serde(rename = "type")]
    kind: String,
    timestamp: Option<String>,
    /// Set on a subagent's records, which are mixed in with the main agent's.
    agent_id: Option<String>,
    data: Data,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Data {
    /// The message's text. For a prompt this is what was typed, without the hooks' context.
    content: Option<String>,
    /// The sender, for a prompt that the user didn't type.
    source: Option<String>,
    #[serde(default)]
    tool_requests: Vec<ToolRequest>,
    /// For a result, the call that it is of.
    tool_call_id: Option<String>,
    context: Option<SessionContext>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ToolRequest {
    #[serde(default)]
    tool_call_id: String,
    name: String,
    #[serde(default)]
    arguments: Value,
}

#[derive(Deserialize)]
struct SessionContext {
    cwd: PathBuf,
}

/// `~/.copilot`, unless the user has moved it.
pub(super) fn home(env: &Env) -> PathBuf {
    env.folder_in("COPILOT_HOME").unwrap_or_else(|| env.home.join(".copilot"))
}

pub(super) fn path_of(env: &Env, session: &str) -> PathBuf {
    home(env).join(SESSIONS).join(session).join(FILE)
}

impl TranscriptFormat for CopilotTranscripts {
    fn find(&'static self, env: &Env, search: &mut Search) -> Vec<Transcript> {
        let origin = |id: &str| {
            self.launch_folder(&path_of(env, id)).map_or(Origin::Unknown, Origin::LaunchedIn)
        };
        let ids = search.sessions_in(&home(env).join(SESSIONS), origin);
        ids.iter().filter_map(|id| Transcript::at(self, path_of(env, id), id)).collect()
    }

    fn message(&self, line: &[u8]) -> Option<Message> {
        // Most of the file is the output of tools and hooks.
        if line.starts_with(br#"{"type":"tool."#) || line.starts_with(br#"{"type":"hook."#) {
            return None;
        }
        let CopilotRecord { kind, timestamp, agent_id, data } =
            serde_json::from_slice(line).ok()?;
        let is_typed = agent_id.is_none() && data.source.is_none_or(|source| source == "user");
        let speaker = match kind.as_str() {
            "user.message" if is_typed => Speaker::User,
            "assistant.message" => Speaker::Agent,
            "session.compaction_complete" => Speaker::Compaction,
            _ => return None,
        };

        let mut message = Message::new(speaker, timestamp.as_deref());
        message.is_subagents = agent_id.is_some();
        let text = data.content.filter(|text| !text.trim_start().starts_with("<skill-context"));
        message.add_words(&text.unwrap_or_default());
        for ToolRequest { tool_call_id, name, arguments } in data.tool_requests {
            message.add_call(ToolCall::new(&tool_call_id, &name, arguments));
        }
        message.non_empty()
    }

    fn failed_call(&self, line: &[u8]) -> Option<String> {
        let has = |text: &[u8]| memchr::memmem::find(line, text).is_some();
        let has_bad_status = has(br#""exitCode":"#) && !has(br#""exitCode":0"#);
        if !has_bad_status && !has(br#""success":false"#) {
            return None;
        }
        serde_json::from_slice::<CopilotRecord>(line).ok()?.data.tool_call_id
    }

    fn agent(&self) -> &'static AgentInfo {
        &INFO
    }

    fn resume_prefix(&self) -> &'static str {
        "copilot --resume="
    }

    fn launch_folder(&self, path: &Path) -> Option<PathBuf> {
        Some(reader::first_record::<CopilotRecord>(path)?.data.context?.cwd)
    }

    fn is_running(&self, _env: &Env, transcript: &Transcript) -> bool {
        let closes = [r#"{"type":"assistant.turn_end""#, r#"{"type":"session."#];
        transcript.is_in_turn(r#"{"type":"assistant.turn_start""#, &closes)
    }
}
