//! Gemini CLI's transcripts: `tmp/NAME/chats/session-*.jsonl`, with a NAME for each launch folder.

use std::path::{Path, PathBuf};

use memkit_core::{Env, disk, hash};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::info::INFO;
use crate::info::AgentInfo;
use crate::tool_call::ToolCall;
use crate::transcript::{Message, Search, Speaker, Transcript, TranscriptFormat, reader};

const PATH_BYTES: u64 = 4096;
const TAIL_BYTES: u64 = 4 << 20;

pub(super) struct GeminiTranscripts;

/// The first record.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Session {
    session_id: String,
    kind: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct GeminiRecord {
    id: String,
    timestamp: Option<String>,
    #[serde(rename = "type")]
    kind: String,
    /// A string, or a list of parts.
    #[serde(default)]
    content: Value,
    /// What was typed, where the client has added to it.
    display_content: Option<Value>,
    #[serde(default)]
    tool_calls: Vec<RecordedCall>,
}

#[derive(Deserialize)]
struct RecordedCall {
    #[serde(default)]
    id: String,
    name: String,
    #[serde(default)]
    args: Value,
    status: Option<String>,
    result: Option<Box<RawValue>>,
}

/// `~/.gemini`, unless the user has moved it.
pub(super) fn home(env: &Env) -> PathBuf {
    env.folder_in("GEMINI_CLI_HOME").unwrap_or_else(|| env.home.clone()).join(".gemini")
}

impl TranscriptFormat for GeminiTranscripts {
    fn find(&'static self, env: &Env, search: &mut Search) -> Vec<Transcript> {
        let folders = disk::entries(&home(env).join("tmp")).map(|entry| entry.path());
        let ours = folders.filter(|folder| launch_of(folder).is_some_and(|at| search.covers(&at)));
        let files = ours.flat_map(|folder| disk::entries(&folder.join("chats")));
        let transcript = |path: PathBuf| {
            let session: Session = reader::first_record(&path)?;
            let is_main = session.kind.is_none_or(|kind| kind == "main");
            if is_main { Transcript::at(self, path, &session.session_id) } else { None }
        };
        files.filter_map(|entry| transcript(entry.path())).collect()
    }

    fn message(&self, line: &[u8]) -> Option<Message> {
        let record = GeminiRecord::parse(line)?;
        let parts = texts(record.display_content.as_ref().unwrap_or(&record.content));
        let starts_with =
            |tag| parts.first().is_some_and(|text| text.trim_start().starts_with(tag));
        let speaker = match record.kind.as_str() {
            "user" if starts_with("<session_context>") => return None,
            "user" if starts_with("<state_snapshot>") => Speaker::Compaction,
            "user" => Speaker::User,
            "gemini" => Speaker::Agent,
            _ => return None,
        };

        let mut message = Message::new(speaker, record.timestamp.as_deref());
        message.id = Some(hash(&record.id));
        if speaker != Speaker::Compaction {
            for text in parts {
                message.add_words(text);
            }
        }
        message.ends_turn = (!record.tool_calls.is_empty()).then_some(false);
        for call in record.tool_calls {
            call.add_to(&mut message);
        }
        message.non_empty()
    }

    fn subagents(&self, path: &Path) -> Vec<PathBuf> {
        let Some(session) = reader::first_record::<Session>(path) else { return Vec::new() };
        let Some(id) = Path::new(&session.session_id).file_name() else { return Vec::new() };
        disk::entries(&path.with_file_name(id)).map(|entry| entry.path()).collect()
    }

    fn agent(&self) -> &'static AgentInfo {
        &INFO
    }

    fn resume_prefix(&self) -> &'static str {
        "gemini --resume "
    }

    fn launch_folder(&self, path: &Path) -> Option<PathBuf> {
        launch_of(path.parent()?.parent()?)
    }
}

/// Whether the model's latest reply sent several calls, and came before `time`.
pub(super) fn has_several_calls_from_before(transcript: &Path, time: &str) -> bool {
    let mut latest = None;
    reader::last_lines(transcript, TAIL_BYTES, |line| {
        if let Some(reply) = GeminiRecord::parse(line).filter(|record| record.kind == "gemini") {
            latest = Some(reply);
        }
    });
    // Both times are in UTC and of one form, so they sort as text.
    latest.is_some_and(|reply| {
        reply.tool_calls.len() > 1 && reply.timestamp.is_some_and(|sent| sent.as_str() <= time)
    })
}

impl GeminiRecord {
    /// `{"$set": …}` and `{"$patch": …}` are the client's bookkeeping.
    fn parse(line: &[u8]) -> Option<Self> {
        if line.starts_with(br#"{"$"#) { None } else { serde_json::from_slice(line).ok() }
    }
}

impl RecordedCall {
    /// A call that is still waiting or running is left for the record's next form.
    fn add_to(self, message: &mut Message) {
        let call = ToolCall::new(&self.id, &self.name, self.args);
        match self.status.as_deref() {
            None | Some("success") => {
                // A command is a success whatever its status, which is named unless it is 0.
                let names_status = |result: Box<RawValue>| result.get().contains(r"\nExit Code: ");
                if call.shell_lines().next().is_some() && self.result.is_some_and(names_status) {
                    message.failed_calls.push(self.id);
                }
                message.add_call(call);
            }
            Some("error" | "cancelled") => message.calls_without_effect.push(call),
            Some(_) => {}
        }
    }
}

fn launch_of(folder: &Path) -> Option<PathBuf> {
    let bytes = disk::read_bytes(&folder.join(".project_root"), PATH_BYTES).ok()?;
    Some(disk::decode(&bytes).trim().into())
}

fn texts(content: &Value) -> Vec<&str> {
    let parts = content.as_array().into_iter().flatten().filter_map(|part| part["text"].as_str());
    content.as_str().into_iter().chain(parts).collect()
}
