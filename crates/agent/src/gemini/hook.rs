//! The JSON that Gemini CLI gives a hook, and the JSON that it takes back.

use serde_json::Value;

use crate::event::{self, Event, EventKind, StartCause};
use crate::payload::{Payload, read};
use crate::reply::{self, Reply};
use crate::transcript::words;

pub(super) const SESSION_START: &str = "SessionStart";
pub(super) const BEFORE_AGENT: &str = "BeforeAgent";
pub(super) const BEFORE_TOOL: &str = "BeforeTool";
pub(super) const AFTER_TOOL: &str = "AfterTool";
pub(super) const PRE_COMPRESS: &str = "PreCompress";

const OUR_TAGS: [&str; 4] = ["memory", "/memory", "entry", "/entry"];

pub(super) fn decode(mut payload: Payload) -> Option<Event> {
    let kind = match payload.hook_event_name.as_str() {
        SESSION_START => start(&payload),
        PRE_COMPRESS if payload.trigger.as_deref() == Some("manual") => {
            EventKind::SilentStart(StartCause::Compact)
        }
        // Without a terminal, the briefing stands before what was typed.
        BEFORE_AGENT => {
            EventKind::Prompt(words::without(payload.prompt.take()?, "hook_context").trim().into())
        }
        BEFORE_TOOL => EventKind::BeforeTool(payload.call()),
        AFTER_TOOL => {
            let response: Value = read(&payload.tool_response);
            // What is said after a failed call is dropped. A command's exit status is no failure.
            if !response["error"].is_null() {
                return None;
            }
            let printed = response["llmContent"].as_str().or(response["returnDisplay"].as_str());
            EventKind::AfterTool(payload.result(|| printed.unwrap_or("").to_owned()))
        }
        _ => return None,
    };
    let turn = payload.time();
    Some(Event { turn, room: event::AMPLE_ROOM, ..payload.event(kind)? })
}

/// After `/clear`, a start's context is dropped at once. In a session that is recorded, it is
/// dropped on resuming, and without a terminal it takes the user's first prompt with it.
fn start(payload: &Payload) -> EventKind {
    let cause = payload.start_cause();
    let is_recorded = payload.transcript_path.as_ref().is_some_and(|path| path.exists());
    if is_recorded || cause == StartCause::Clear {
        EventKind::SilentStart(cause)
    } else {
        EventKind::Start(cause)
    }
}

pub(super) fn encode(event: &Event, reply: &Reply) -> Option<String> {
    let name = match event.kind {
        EventKind::Prompt(_) => BEFORE_AGENT,
        EventKind::BeforeTool(_) | EventKind::Delegate(_) => BEFORE_TOOL,
        EventKind::AfterTool(_) | EventKind::Plan(_) => AFTER_TOOL,
        EventKind::Start(_) | EventKind::SilentStart(_) | EventKind::SubagentStart => SESSION_START,
    };
    let context = reply.context.as_deref().map(with_square_tags);
    let mut output = Reply { context, verdict: None, notices: reply.notices.clone() }.nested(name);
    if let Some(verdict) = &reply.verdict {
        output["decision"] = "deny".into();
        output["reason"] = verdict.reason().into();
    }
    reply::printed(&output)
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
