//! The JSON that Claude Code gives a hook, and the JSON that it takes back.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use memkit_core::{Env, disk, text};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use super::folders;
use crate::event::{Action, Event, EventKind, Replacement, StartCause, TextEdit, ToolCall};
use crate::reply::{Reply, Verdict};

pub(super) const SESSION_START: &str = "SessionStart";
pub(super) const USER_PROMPT_SUBMIT: &str = "UserPromptSubmit";
pub(super) const PRE_TOOL_USE: &str = "PreToolUse";

#[derive(Deserialize)]
struct Payload {
    hook_event_name: String,
    session_id: Option<String>,
    transcript_path: Option<PathBuf>,
    cwd: Option<PathBuf>,
    prompt_id: Option<String>,
    prompt: Option<String>,
    source: Option<String>,
    agent_id: Option<String>,
    tool_name: Option<String>,
    tool_use_id: Option<String>,
    /// Each tool has a shape of its own, so one that we can't read must not spoil the rest.
    tool_input: Option<Box<RawValue>>,
}

#[derive(Default, Deserialize)]
struct ToolInput {
    command: Option<String>,
    #[serde(alias = "notebook_path")]
    file_path: Option<PathBuf>,
    /// From `Write`.
    content: Option<String>,
    /// From `Edit`.
    #[serde(flatten)]
    edit: Edit,
    /// From `MultiEdit`.
    #[serde(default)]
    edits: Vec<Edit>,
}

#[derive(Default, Deserialize)]
struct Edit {
    old_string: Option<String>,
    new_string: Option<String>,
    replace_all: Option<bool>,
}

pub(super) fn decode(env: &Env, payload: &[u8]) -> Result<Option<Event>> {
    let mut payload = parse(payload).context("the hook's input is not a hook payload")?;
    let Some(kind) = take_kind(&mut payload) else { return Ok(None) };

    let launch = env.folder_in("CLAUDE_PROJECT_DIR");
    let folder = match payload.cwd.or_else(|| launch.clone()) {
        Some(folder) => folder,
        None => std::env::current_dir()?,
    };

    // The payload always names the main transcript, even for a subagent's call.
    let subagent = payload.agent_id.filter(|id| !id.is_empty());
    let transcript = match (payload.transcript_path, &subagent, &kind) {
        (Some(main), Some(id), EventKind::BeforeTool(_)) => {
            Some(folders::of_subagents(&main).join(format!("agent-{id}.jsonl")))
        }
        (main, ..) => main,
    };

    Ok(Some(Event {
        kind,
        session: payload.session_id,
        turn: payload.prompt_id,
        subagent,
        launch: launch.unwrap_or_else(|| folder.clone()),
        folder,
        transcript,
        last_reply: None,
    }))
}

fn parse(payload: &[u8]) -> Result<Payload> {
    let json = disk::decode(payload);
    serde_json::from_str(&json).or_else(|error| {
        // The error's own text could quote the prompt, which must stay out of the log.
        serde_json::from_str(&without_surrogates(&json))
            .map_err(|_| anyhow!("{:?} error at byte {}", error.classify(), error.column()))
    })
}

/// The client cuts long text by UTF-16 units, which can leave half of an emoji, such as `\ud83d`.
/// Every such escape becomes `\ufffd`.
fn without_surrogates(json: &str) -> String {
    let mut parts = json.split("\\ud");
    let mut mended = parts.next().unwrap_or("").to_owned();
    for part in parts {
        mended += "\\ufffd";
        mended += part.get(3..).unwrap_or("");
    }
    mended
}

fn take_kind(payload: &mut Payload) -> Option<EventKind> {
    match payload.hook_event_name.as_str() {
        SESSION_START => Some(EventKind::Start(start_cause(payload.source.as_deref()))),
        USER_PROMPT_SUBMIT => {
            let prompt = payload.prompt.take()?;
            // The client reports a finished background task as a prompt.
            let is_typed = !prompt.trim_start().starts_with("<task-notification>");
            is_typed.then_some(EventKind::Prompt(prompt))
        }
        PRE_TOOL_USE => {
            let input = payload.tool_input.as_ref().map_or("", |input| input.get());
            let input = serde_json::from_str(input).unwrap_or_default();
            let action = action(payload.tool_name.as_deref().unwrap_or(""), input);
            let id = payload.tool_use_id.take().unwrap_or_default();
            Some(EventKind::BeforeTool(ToolCall { id, actions: action.into_iter().collect() }))
        }
        _ => None,
    }
}

fn start_cause(source: Option<&str>) -> StartCause {
    match source {
        Some("startup") | None => StartCause::Startup,
        Some("resume") => StartCause::Resume,
        Some("fork") => StartCause::Fork,
        Some("clear") => StartCause::Clear,
        Some("compact") => StartCause::Compact,
        Some(_) => StartCause::Other,
    }
}

fn action(tool: &str, input: ToolInput) -> Option<Action> {
    match (tool, input.file_path) {
        ("Edit" | "MultiEdit" | "Write" | "NotebookEdit", Some(path)) => {
            let edits = [input.edit].into_iter().chain(input.edits);
            let replacements = edits.filter_map(replacement).collect();
            Some(Action::Change { path, edit: TextEdit { content: input.content, replacements } })
        }
        (_, Some(path)) => Some(Action::Read(path)),
        ("Bash", None) => input.command.map(Action::Run),
        (_, None) => None,
    }
}

fn replacement(edit: Edit) -> Option<Replacement> {
    let everywhere = edit.replace_all == Some(true);
    Some(Replacement { old: edit.old_string?, new: edit.new_string?, everywhere })
}

pub(super) fn encode(event: &Event, reply: &Reply) -> Option<String> {
    let mut output = Map::new();
    if reply.verdict.is_some() || reply.context.is_some() {
        output.insert("hookSpecificOutput".into(), for_the_model(event, reply));
    }
    if !reply.notices.is_empty() {
        let line = text::one_line(&format!("memkit: {}", reply.notices.join(" | ")));
        output.insert("systemMessage".into(), json!(text::inert(&line)));
    }

    (!output.is_empty()).then(|| Value::Object(output).to_string())
}

fn for_the_model(event: &Event, reply: &Reply) -> Value {
    let name = match event.kind {
        EventKind::Start(_) => SESSION_START,
        EventKind::Prompt(_) => USER_PROMPT_SUBMIT,
        EventKind::BeforeTool(_) => PRE_TOOL_USE,
    };
    let mut output = json!({"hookEventName": name});

    if let Some(verdict) = &reply.verdict {
        output["permissionDecision"] = match verdict {
            Verdict::Ask(_) => json!("ask"),
            Verdict::Deny(_) => json!("deny"),
        };
        output["permissionDecisionReason"] = json!(verdict.reason());
    }
    if let Some(context) = &reply.context {
        output["additionalContext"] = json!(context);
    }
    output
}

#[cfg(test)]
mod tests;
