//! The JSON that Claude Code gives a hook, and the JSON that it takes back.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use memkit_core::{Env, disk, text};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use super::{folders, tools};
use crate::event::{Event, EventKind, StartCause, ToolCall, ToolResult};
use crate::reply::{Reply, Verdict};

pub(super) const SESSION_START: &str = "SessionStart";
pub(super) const USER_PROMPT_SUBMIT: &str = "UserPromptSubmit";
pub(super) const PRE_TOOL_USE: &str = "PreToolUse";
pub(super) const POST_TOOL_USE: &str = "PostToolUse";
pub(super) const POST_TOOL_USE_FAILURE: &str = "PostToolUseFailure";
pub(super) const SUBAGENT_START: &str = "SubagentStart";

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
    agent_type: Option<String>,
    tool_name: Option<String>,
    tool_use_id: Option<String>,
    /// Each tool has a shape of its own, so one that we can't read must not spoil the rest.
    tool_input: Option<Box<RawValue>>,
    tool_response: Option<Box<RawValue>>,
    error: Option<Box<RawValue>>,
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
        (Some(main), Some(id), EventKind::BeforeTool(_) | EventKind::AfterTool(_)) => {
            Some(folders::of_subagents(&main).join(format!("agent-{id}.jsonl")))
        }
        (main, ..) => main,
    };

    let reader = match &kind {
        EventKind::Delegate(task) => task.input["subagent_type"].as_str(),
        _ => payload.agent_type.as_deref(),
    };

    Ok(Some(Event {
        has_instructions: !matches!(reader, Some("Explore" | "Plan")),
        kind,
        session: payload.session_id,
        turn: payload.prompt_id,
        subagent,
        launch: launch.unwrap_or_else(|| folder.clone()),
        folder,
        transcript,
    }))
}

fn parse(payload: &[u8]) -> Result<Payload> {
    let json = disk::decode(payload);
    serde_json::from_str(&json).or_else(|error| {
        // The error's own text could quote the prompt, which must stay out of the log.
        serde_json::from_str(&text::without_half_characters(&json))
            .map_err(|_| anyhow!("{:?} error at byte {}", error.classify(), error.column()))
    })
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
        PRE_TOOL_USE => match tools::task(payload.tool(), payload.tool_input.as_deref()) {
            Some(task) => Some(EventKind::Delegate(task)),
            None => Some(EventKind::BeforeTool(payload.call())),
        },
        POST_TOOL_USE if payload.tool() == "ExitPlanMode" => {
            let plan = tools::plan(payload.tool_response.as_deref(), payload.tool_input.as_deref());
            plan.map(EventKind::Plan)
        }
        POST_TOOL_USE | POST_TOOL_USE_FAILURE => Some(EventKind::AfterTool(payload.result())),
        SUBAGENT_START => Some(EventKind::SubagentStart),
        _ => None,
    }
}

impl Payload {
    fn tool(&self) -> &str {
        self.tool_name.as_deref().unwrap_or("")
    }

    fn call(&self) -> ToolCall {
        let action = tools::action(self.tool(), self.tool_input.as_deref());
        ToolCall {
            id: self.tool_use_id.clone().unwrap_or_default(),
            actions: Vec::from_iter(action),
        }
    }

    fn result(&self) -> ToolResult {
        let output = if matches!(self.tool(), "Bash" | "PowerShell") {
            tools::output(self.tool_response.as_deref(), self.error.as_deref())
        } else {
            String::new()
        };
        let is_failure = self.hook_event_name == POST_TOOL_USE_FAILURE;
        ToolResult { call: self.call(), output, is_failure }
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
    let name = match &event.kind {
        EventKind::Start(_) => SESSION_START,
        EventKind::Prompt(_) => USER_PROMPT_SUBMIT,
        EventKind::BeforeTool(_) | EventKind::Delegate(_) => PRE_TOOL_USE,
        EventKind::AfterTool(result) if result.is_failure => POST_TOOL_USE_FAILURE,
        EventKind::AfterTool(_) | EventKind::Plan(_) => POST_TOOL_USE,
        EventKind::SubagentStart => SUBAGENT_START,
    };
    let mut output = json!({"hookEventName": name});

    if let Some(verdict) = &reply.verdict {
        output["permissionDecision"] = match verdict {
            Verdict::Ask(_) => json!("ask"),
            Verdict::Deny(_) => json!("deny"),
        };
        output["permissionDecisionReason"] = json!(verdict.reason());
    }
    match (&reply.context, &event.kind) {
        // Context would go to the parent, and only once the subagent has ended.
        (Some(context), EventKind::Delegate(task)) => {
            output["updatedInput"] = tools::with_context(task, context);
        }
        (Some(context), _) => output["additionalContext"] = json!(context),
        (None, _) => {}
    }
    output
}

#[cfg(test)]
mod tests;
