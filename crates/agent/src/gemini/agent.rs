//! The [`Agent`] for Gemini CLI.

use memkit_core::Env;
use serde_json::Value;

use super::info::INFO;
use super::transcripts::{self, GeminiTranscripts};
use crate::agent::{Agent, SameReply};
use crate::event::{self, Event, EventKind, StartCause, ToolResult};
use crate::info::AgentInfo;
use crate::payload::{Payload, read};
use crate::reply::{self, Reply};
use crate::transcript::{TranscriptFormat, words};
use crate::wiring::{self, AgentPaths, Hook, HookCommand, InstallScope, Wiring};

const SESSION_START: &str = "SessionStart";
const BEFORE_AGENT: &str = "BeforeAgent";
const AFTER_AGENT: &str = "AfterAgent";
const BEFORE_TOOL: &str = "BeforeTool";
const AFTER_TOOL: &str = "AfterTool";
const PRE_COMPRESS: &str = "PreCompress";

/// The client puts at most this many lines of its own after a command's output.
const STATUS_LINES: usize = 5;

const OUR_TAGS: [&str; 4] = ["memory", "/memory", "entry", "/entry"];

const HOOKS: [Hook; 6] = [
    Hook::at(SESSION_START),
    Hook::at(BEFORE_AGENT),
    Hook::for_every_tool(BEFORE_TOOL),
    Hook::for_tools(AFTER_TOOL, "run_shell_command|read_file|write_file|replace"),
    Hook::at(AFTER_AGENT),
    // With `auto` it fires before every request, whether or not anything is compressed.
    Hook::for_tools(PRE_COMPRESS, "manual"),
];

pub(crate) struct Gemini;

impl Agent for Gemini {
    fn info(&self) -> &'static AgentInfo {
        &INFO
    }

    fn has_sent(&self, payload: &Payload) -> bool {
        let name = payload.transcript_path.as_ref().and_then(|path| path.file_name()?.to_str());
        match payload.hook_event_name.as_str() {
            SESSION_START => {
                payload.timestamp.is_some() && name.is_some_and(|name| name.starts_with("session-"))
            }
            event => HOOKS.iter().any(|hook| hook.event == event),
        }
    }

    fn decode(&self, _env: &Env, mut payload: Payload) -> Option<Event> {
        let response: Value = read(&payload.tool_response);
        let kind = match payload.hook_event_name.as_str() {
            SESSION_START => start_kind(&payload),
            PRE_COMPRESS if payload.trigger.as_deref() == Some("manual") => {
                EventKind::SilentStart(StartCause::Compact)
            }
            // Without a terminal, the briefing stands before what was typed.
            BEFORE_AGENT => EventKind::Prompt(
                words::without(payload.prompt.take()?, "hook_context").trim().into(),
            ),
            BEFORE_TOOL => EventKind::BeforeTool(payload.call()),
            AFTER_TOOL => EventKind::AfterTool(result(&payload, &response)),
            AFTER_AGENT => payload.turn_end(read(&payload.prompt_response)),
            _ => return None,
        };
        let turn = payload.time();
        // Context after a tool's error is dropped. A non-zero exit status is no error.
        let room = if response["error"].is_null() { event::LARGE_ROOM } else { 0 };
        Some(Event { turn, room, ..payload.event(kind)? })
    }

    fn encode(&self, event: &Event, reply: &Reply) -> Option<String> {
        let name = match &event.kind {
            EventKind::Prompt(_) => BEFORE_AGENT,
            EventKind::BeforeTool(_) | EventKind::Delegate(_) => BEFORE_TOOL,
            EventKind::AfterTool(_) | EventKind::Plan(_) => AFTER_TOOL,
            EventKind::Start(_) | EventKind::SilentStart(_) | EventKind::SubagentStart => {
                SESSION_START
            }
            EventKind::TurnEnd(end) => return reply::serialize(&reply.to_block_json(end)),
            EventKind::End => return None,
        };
        let context = reply.context.as_deref().map(with_square_tags);
        let mut output = Reply { context, verdict: None, ..reply.clone() }.to_hook_json(name);
        if let Some(verdict) = &reply.verdict {
            output["decision"] = "deny".into();
            output["reason"] = verdict.reason().into();
        }
        reply::serialize(&output)
    }

    /// Gemini gives calls no ids, so ours start with the call's time.
    fn in_same_reply(&self, event: &Event, earlier: &str, _later: &str) -> SameReply {
        let (Some(path), Some(time)) = (&event.transcript, event::reply_of(earlier)) else {
            return SameReply::Known(false);
        };
        SameReply::Known(transcripts::has_several_calls_from_before(path, time))
    }

    fn wiring(&self, env: &Env, scope: InstallScope) -> Wiring {
        let paths = AgentPaths {
            home: transcripts::home(env),
            folder: ".gemini",
            settings: "settings.json",
            instructions: "GEMINI.md",
            user_instructions: Some("GEMINI.md"),
        };
        Wiring {
            allows_comments: true,
            hooks: &HOOKS,
            handler,
            manual_step: (!matches!(scope, InstallScope::User)).then_some(
                "Start `gemini` in the project's root, and trust the folder. In a sub-folder it \
                skips the project's hooks.",
            ),
            ..Wiring::defaults(env, scope, paths)
        }
    }

    fn transcripts(&self) -> Option<&'static dyn TranscriptFormat> {
        Some(&GeminiTranscripts)
    }
}

fn handler(command: HookCommand) -> Value {
    let mut handler = wiring::handler(command);
    handler["timeout"] = (wiring::TIMEOUT_SECONDS * 1000).into();
    handler["name"] = "memkit".into();
    handler
}

fn result(payload: &Payload, response: &Value) -> ToolResult {
    let printed = response["llmContent"].as_str().or(response["returnDisplay"].as_str());
    let result = payload.result(|| printed.unwrap_or("").to_owned());
    let mut last_lines = result.output.lines().rev().take(STATUS_LINES);
    let status = last_lines.find_map(|line| line.strip_prefix("Exit Code: ")?.parse::<i64>().ok());
    let is_failure = !response["error"].is_null() || status.is_some_and(|code| code != 0);
    ToolResult { is_failure, ..result }
}

/// After `/clear`, a start's context is dropped at once. In a session that is recorded, it is
/// dropped on resuming, and without a terminal it takes the user's first prompt with it.
fn start_kind(payload: &Payload) -> EventKind {
    let cause = payload.start_cause();
    let is_recorded = payload.transcript_path.as_ref().is_some_and(|path| path.exists());
    if is_recorded || cause == StartCause::Clear {
        EventKind::SilentStart(cause)
    } else {
        EventKind::Start(cause)
    }
}

/// The client escapes every `<` and `>`, so `<memory>` is sent as `[memory]`. Each of our tags is a
/// line. A line of a note that would pass for one gets a backslash.
fn with_square_tags(context: &str) -> String {
    let is_tag = |inside: &str| OUR_TAGS.contains(&inside.split([' ', ']']).next().unwrap_or(""));
    let line = |line: &str| match line.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')) {
        Some(inside) if is_tag(inside) => format!("[{inside}]"),
        _ if line.trim_start().strip_prefix('[').is_some_and(is_tag) => format!("\\{line}"),
        _ => line.to_owned(),
    };
    context.lines().map(line).collect::<Vec<_>>().join("\n")
}
