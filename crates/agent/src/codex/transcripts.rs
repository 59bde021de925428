//! Codex's transcripts: `sessions/YEAR/MONTH/DAY/rollout-TIME-ID.jsonl`, for all projects together.
//! One that the user archives is moved to `archived_sessions`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use memchr::memmem;
use memkit_core::{Env, disk, hash};
use serde::Deserialize;
use serde_json::{Value, json};

use super::info::INFO;
use crate::info::AgentInfo;
use crate::tool_call::{Action, TextEdit, ToolCall, patch};
use crate::transcript::{Message, Origin, Search, Speaker, Transcript, TranscriptFormat, reader};

/// A record's type appears within this many bytes of its start.
const OPENING_BYTES: usize = 400;

/// A session's subagents are looked for in this many of the files that follow its own.
const MAX_LATER_FILES: usize = 50;

/// How the prompts start that a hook, another agent or the client sent.
const NOT_TYPED: [&str; 5] = [
    "<hook_prompt",
    "<subagent_notification>",
    "<heartbeat>",
    "<user_shell_command>",
    "<turn_aborted>",
];
/// The editor extension puts the open files and the selection before the request.
const EDITOR_CONTEXT: &str = "# Context from my IDE setup:";
const EDITOR_REQUEST: &str = "## My request for Codex:";

pub(super) struct CodexTranscripts;

#[derive(Deserialize)]
struct CodexRecord<T> {
    timestamp: Option<String>,
    #[serde(rename = "type")]
    kind: String,
    payload: T,
}

/// The first record's payload.
#[derive(Deserialize)]
struct SessionMeta {
    cwd: Option<PathBuf>,
    thread_source: Option<String>,
    /// What started the session: a word, or for a subagent an object.
    #[serde(default)]
    source: Value,
}

/// Only `item_completed` events and the user's answers count. Other records repeat them, among what
/// the client injects.
#[derive(Deserialize)]
struct EventPayload {
    item: Option<Item>,
    #[serde(default)]
    questions: Vec<AnsweredQuestion>,
}

#[derive(Deserialize)]
struct AnsweredQuestion {
    question: String,
    /// The chosen option, and on a line after `user_note: ` what was typed.
    answer: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Item {
    #[serde(rename = "type")]
    kind: String,
    id: String,
    content: Vec<Value>,
    /// The program and its arguments.
    command: Vec<String>,
    /// Where the command ran, as a path or a `file:` URL.
    cwd: Option<String>,
    changes: BTreeMap<String, Value>,
    status: Option<String>,
    server: String,
    tool: String,
    arguments: Value,
}

/// `~/.codex`, unless the user has moved it.
pub(super) fn home(env: &Env) -> PathBuf {
    env.folder_in("CODEX_HOME").unwrap_or_else(|| env.home.join(".codex"))
}

impl TranscriptFormat for CodexTranscripts {
    fn find(&'static self, env: &Env, search: &mut Search) -> Vec<Transcript> {
        let inside = |folder: PathBuf| disk::entries(&folder).map(|entry| entry.path());
        let mut days: Vec<PathBuf> =
            inside(home(env).join("sessions")).flat_map(inside).flat_map(inside).collect();
        days.push(home(env).join("archived_sessions"));
        days.sort();

        let mut found = Vec::new();
        for day in days.iter().rev() {
            for name in search.sessions_in(day, |name| origin(&day.join(name))) {
                found.extend(id_in(&name).and_then(|id| Transcript::at(self, day.join(&name), id)));
            }
        }
        found
    }

    fn message(&self, line: &[u8]) -> Option<Message> {
        let has = |word| memmem::find(&line[..line.len().min(OPENING_BYTES)], word).is_some();
        if !has(br#""item_completed""#) && !has(br#""compacted""#) && !has(br#""verified_answer""#)
        {
            return None;
        }
        let record: CodexRecord<EventPayload> = serde_json::from_slice(line).ok()?;
        let time = record.timestamp.as_deref();
        if record.kind == "compacted" {
            return Some(Message::new(Speaker::Compaction, time));
        }
        match record.payload.item {
            Some(item) => message_of(item, time).non_empty(),
            None => answers(&record.payload.questions, time).non_empty(),
        }
    }

    /// A subagent's file is among the others. Those that were started on a later day are missed.
    fn subagents(&self, path: &Path) -> Vec<PathBuf> {
        let id = path.file_name().and_then(|name| id_in(name.to_str()?));
        let Some((id, day)) = id.zip(path.parent()) else { return Vec::new() };
        let is_subagents = |file: &PathBuf| {
            reader::first_record::<CodexRecord<SessionMeta>>(file).is_some_and(|first| {
                first.payload.source["subagent"]["thread_spawn"]["parent_thread_id"] == id
            })
        };
        let later = disk::entries(day).map(|entry| entry.path()).filter(|file| file > path);
        let mut later: Vec<PathBuf> = later.collect();
        later.sort();
        later.into_iter().take(MAX_LATER_FILES).filter(is_subagents).collect()
    }

    fn agent(&self) -> &'static AgentInfo {
        &INFO
    }

    fn resume_prefix(&self) -> &'static str {
        "codex resume "
    }

    fn launch_folder(&self, path: &Path) -> Option<PathBuf> {
        reader::first_record::<CodexRecord<SessionMeta>>(path)?.payload.cwd
    }

    fn is_headless(&self, path: &Path) -> bool {
        let first = reader::first_record::<CodexRecord<SessionMeta>>(path);
        first.is_some_and(|first| matches!(first.payload.source.as_str(), Some("exec" | "mcp")))
    }

    fn is_running(&self, _env: &Env, transcript: &Transcript) -> bool {
        let closes = [r#""type":"task_complete""#, r#""type":"turn_aborted""#];
        transcript.is_in_turn(r#""type":"task_started""#, &closes)
    }
}

fn id_in(name: &str) -> Option<&str> {
    name.strip_prefix("rollout-")?.strip_suffix(".jsonl")?.get("2026-12-26T04-17-04-".len()..)
}

fn origin(path: &Path) -> Origin {
    if path.extension().is_none_or(|ending| ending != "jsonl") {
        return Origin::NoSession;
    }
    let Some(line) = reader::line_at(path, 0) else { return Origin::Unknown };
    match serde_json::from_slice::<CodexRecord<SessionMeta>>(&line).map(|first| first.payload) {
        Ok(SessionMeta { cwd: Some(launch), thread_source, source })
            if thread_source.as_deref() != Some("subagent") && source.get("subagent").is_none() =>
        {
            Origin::LaunchedIn(launch)
        }
        _ => Origin::NoSession,
    }
}

fn message_of(mut item: Item, time: Option<&str>) -> Message {
    let speaker = if item.kind == "UserMessage" { Speaker::User } else { Speaker::Agent };
    let mut message = Message::new(speaker, time);
    let has_failed = matches!(item.status.as_deref(), Some("failed" | "declined"));
    message.failed_calls.extend(has_failed.then(|| item.id.clone()));
    message.folder = item.cwd.as_deref().map(folder_of);
    match item.kind.as_str() {
        "UserMessage" | "AgentMessage" => {
            for text in item.content.iter().filter_map(|part| part["text"].as_str()) {
                message.add_words(if speaker == Speaker::User { typed(text) } else { text });
            }
        }
        // The last of `bash -lc LINE`.
        "CommandExecution" => {
            let input = json!({"command": item.command.pop()});
            message.add_call(ToolCall::new(&item.id, "Bash", input));
        }
        "FileChange" => {
            let actions = item.changes.iter().map(|(path, change)| action(path, change)).collect();
            let input = Value::from_iter(item.changes);
            let call = ToolCall { id: item.id.clone(), tool: "apply_patch".into(), input, actions };
            if has_failed {
                message.calls_without_effect.push(call);
            } else {
                message.add_call(call);
            }
        }
        "McpToolCall" => {
            let tool = format!("mcp__{}__{}", item.server, item.tool);
            message.calls.push(ToolCall::new(&item.id, &tool, item.arguments));
        }
        _ => {}
    }
    message.id = (!item.id.is_empty()).then(|| hash(item.id + &message.text));
    message
}

fn folder_of(cwd: &str) -> PathBuf {
    let Some(encoded) = cwd.strip_prefix("file://") else { return cwd.into() };
    // `file:///C:/shop`
    let has_drive = encoded.as_bytes().get(2) == Some(&b':');
    let mut parts = encoded.get(usize::from(has_drive)..).unwrap_or(encoded).split('%');
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        let (digits, rest) = part.split_at_checked(2).unwrap_or(("", part));
        bytes.extend(u8::from_str_radix(digits, 16).ok().into_iter().chain(rest.bytes()));
    }
    String::from_utf8_lossy(&bytes).into_owned().into()
}

/// The person's part of a prompt.
fn typed(text: &str) -> &str {
    let text = text.trim_start();
    match text.strip_prefix(EDITOR_CONTEXT) {
        Some(context) => context.rsplit_once(EDITOR_REQUEST).map_or("", |(_, request)| request),
        None if NOT_TYPED.iter().any(|start| text.starts_with(start)) => "",
        None => text,
    }
}

fn answers(questions: &[AnsweredQuestion], time: Option<&str>) -> Message {
    let mut message = Message::new(Speaker::User, time);
    for AnsweredQuestion { question, answer } in questions {
        message.add_answer(question, &answer.replacen("user_note: ", "", 1));
    }
    message
}

fn action(path: &str, change: &Value) -> Action {
    let content = match change["type"].as_str() {
        Some("add") => change["content"].as_str(),
        Some("delete") => Some(""),
        _ => return patch::of_diff(path, change["unified_diff"].as_str().unwrap_or("")),
    };
    let edit = TextEdit { content: content.map(str::to_owned), replacements: Vec::new() };
    Action::Change { path: path.into(), edit }
}

#[cfg(test)]
mod tests;
