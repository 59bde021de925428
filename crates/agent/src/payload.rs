//! The JSON that a client gives its hook. All have taken most of their fields from Claude Code's.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use memkit_core::{disk, hash, text};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use crate::event::{Event, EventKind, StartCause, ToolResult, TurnEnd};
use crate::tool_call::{self, ToolCall};
use crate::{names, reply};

/// A field whose shape varies, so that one we can't read doesn't spoil the rest.
type Raw = Option<Box<RawValue>>;

#[derive(Deserialize)]
pub struct Payload {
    pub(crate) hook_event_name: String,
    pub(crate) session_id: Option<String>,
    pub(crate) transcript_path: Option<PathBuf>,
    pub(crate) cwd: Option<PathBuf>,
    pub(crate) timestamp: Raw,
    pub(crate) source: Option<String>,
    pub(crate) trigger: Option<String>,

    pub(crate) prompt: Option<String>,
    pub(crate) prompt_id: Option<String>,
    pub(crate) turn_id: Option<String>,
    pub(crate) agent_id: Option<String>,
    pub(crate) agent_type: Option<String>,

    pub(crate) stop_hook_active: Raw,
    pub(crate) last_assistant_message: Raw,
    pub(crate) prompt_response: Raw,

    pub(crate) tool_name: Option<String>,
    pub(crate) tool_use_id: Option<String>,
    pub(crate) tool_input: Raw,
    pub(crate) tool_response: Raw,
    pub(crate) tool_result: Raw,
    pub(crate) tool_output: Raw,
    pub(crate) error: Raw,

    pub(crate) cursor_version: Raw,
    pub(crate) conversation_id: Option<String>,
    pub(crate) generation_id: Option<String>,
    pub(crate) workspace_roots: Raw,
    pub(crate) status: Raw,
    pub(crate) loop_count: Raw,
}

impl Payload {
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self> {
        let json = disk::decode(bytes);
        serde_json::from_str(&json).or_else(|error| {
            // The error's own text could quote the prompt, which must stay out of the log.
            serde_json::from_str(&text::replace_lone_surrogates(&json))
                .map_err(|_| anyhow!("{:?} error at byte {}", error.classify(), error.column()))
        })
    }

    pub(crate) fn tool(&self) -> &str {
        self.tool_name.as_deref().unwrap_or("")
    }

    /// The payload's timestamp. Two copies of the hook get the same time for one event.
    pub(crate) fn time(&self) -> Option<String> {
        Some(self.timestamp.as_ref()?.get().trim_matches('"').to_owned())
    }

    pub(crate) fn start_cause(&self) -> StartCause {
        match self.source.as_deref() {
            Some("startup" | "new") | None => StartCause::Startup,
            Some("resume") => StartCause::Resume,
            Some("fork") => StartCause::Fork,
            Some("clear") => StartCause::Clear,
            Some("compact") => StartCause::Compact,
            Some(_) => StartCause::Other,
        }
    }

    /// The kind of event, for a client that uses the common event names and fields unchanged.
    pub(crate) fn take_kind(&mut self) -> Option<EventKind> {
        Some(match self.hook_event_name.as_str() {
            names::SESSION_START => EventKind::Start(self.start_cause()),
            names::SESSION_END => EventKind::End,
            names::SUBAGENT_START => EventKind::SubagentStart,
            names::USER_PROMPT_SUBMIT => EventKind::Prompt(self.prompt.take()?),
            names::PRE_TOOL_USE => EventKind::BeforeTool(self.call()),
            names::POST_TOOL_USE | names::POST_TOOL_USE_FAILURE => {
                EventKind::AfterTool(self.result(|| read(&self.tool_response)))
            }
            names::STOP => self.turn_end(read(&self.last_assistant_message)),
            _ => return None,
        })
    }

    /// The end of a turn, whose last message is `reply`.
    pub(crate) fn turn_end(&self, reply: String) -> EventKind {
        EventKind::TurnEnd(TurnEnd { reply, is_continued: read(&self.stop_hook_active) })
    }

    /// The tool call. If the client gave it no id, one is made from its time and its input.
    pub(crate) fn call(&self) -> ToolCall {
        let generated_id = || {
            let input = self.tool_input.as_deref().map_or("", RawValue::get);
            Some(format!("{}/{:x}", self.time()?, hash(input)))
        };
        let id = self.tool_use_id.clone().or_else(generated_id).unwrap_or_default();
        ToolCall::new(&id, self.tool(), read(&self.tool_input))
    }

    /// The call's result. `read_output` is called only for a shell command.
    pub(crate) fn result(&self, read_output: impl FnOnce() -> String) -> ToolResult {
        let output = if tool_call::is_shell(self.tool()) { read_output() } else { String::new() };
        let is_failure = self.hook_event_name == names::POST_TOOL_USE_FAILURE;
        ToolResult { call: self.call(), output, is_failure }
    }

    /// Builds the event from the fields that all clients share. The end of a subagent's turn is no
    /// event, and nor is our own message that comes back as a prompt.
    pub(crate) fn event(self, kind: EventKind) -> Option<Event> {
        let subagent = self.agent_id.filter(|id| !id.is_empty());
        match &kind {
            EventKind::TurnEnd(_) if subagent.is_some() => return None,
            EventKind::Prompt(prompt) if reply::is_held_back(prompt) => return None,
            _ => {}
        }
        let folder = self.cwd.filter(|folder| !folder.as_os_str().is_empty());
        let folder = folder.or_else(|| std::env::current_dir().ok())?;
        Some(Event {
            session: self.session_id,
            turn: self.prompt_id,
            subagent,
            transcript: self.transcript_path,
            ..Event::new(kind, folder)
        })
    }
}

/// Deserializes a raw field. If it is missing or malformed, returns the default.
pub(crate) fn read<T: DeserializeOwned + Default>(field: &Raw) -> T {
    let Some(json) = field.as_deref().map(RawValue::get) else { return T::default() };
    let repaired = || serde_json::from_str(&text::replace_lone_surrogates(json));
    serde_json::from_str(json).or_else(|_| repaired()).unwrap_or_default()
}
