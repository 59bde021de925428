//! The [`Agent`] for Copilot CLI. It runs the hooks in a project's `.claude` folder too, so it may
//! send each event twice, and once with no `--agent`.

use memkit_core::Env;
use serde_json::{Value, json};

use super::info::INFO;
use super::transcripts::{self, CopilotTranscripts};
use crate::agent::Agent;
use crate::event::{self, Event, EventKind, StartCause, ToolResult};
use crate::info::AgentInfo;
use crate::names;
use crate::payload::{Payload, read};
use crate::reply::{self, Reply};
use crate::transcript::TranscriptFormat;
use crate::wiring::{AgentPaths, Hook, InstallScope, Wiring};

/// With these event names, Copilot sends payloads like Claude Code's.
const HOOKS: [Hook; 7] = [
    Hook::at(names::SESSION_START),
    Hook::at(names::USER_PROMPT_SUBMIT),
    Hook::for_every_tool(names::PRE_TOOL_USE),
    Hook::for_tools(names::POST_TOOL_USE, "Bash|PowerShell|Edit|Write"),
    Hook::for_every_tool(names::POST_TOOL_USE_FAILURE),
    Hook::at(names::STOP),
    Hook::at(names::PRE_COMPACT),
];

pub(crate) struct Copilot;

impl Agent for Copilot {
    fn info(&self) -> &'static AgentInfo {
        &INFO
    }

    fn has_sent(&self, payload: &Payload) -> bool {
        payload.timestamp.is_some()
            && payload.cursor_version.is_none()
            && payload.transcript_path.as_ref().is_none_or(|path| path.ends_with(transcripts::FILE))
    }

    fn decode(&self, env: &Env, mut payload: Payload) -> Option<Event> {
        let kind = match payload.hook_event_name.as_str() {
            names::SESSION_START => EventKind::Start(payload.start_cause()),
            names::PRE_COMPACT => EventKind::SilentStart(StartCause::Compact),
            names::USER_PROMPT_SUBMIT => EventKind::Prompt(payload.prompt.take()?),
            names::PRE_TOOL_USE => EventKind::BeforeTool(payload.call()),
            names::POST_TOOL_USE => EventKind::AfterTool(result(&payload)),
            names::POST_TOOL_USE_FAILURE => EventKind::AfterTool(payload.result(String::new)),
            // The last message is neither in the payload nor, as yet, in the transcript.
            names::STOP => payload.turn_end(String::new()),
            _ => return None,
        };
        let turn = payload.time();
        let transcript = payload.session_id.as_ref().map(|id| transcripts::path_of(env, id));
        // A subagent has a session of its own.
        let (subagent, room) = (None, event::LARGE_ROOM);
        Some(Event { turn, transcript, subagent, room, ..payload.event(kind)? })
    }

    fn encode(&self, event: &Event, reply: &Reply) -> Option<String> {
        let for_the_model = Reply { notices: Vec::new(), news: Vec::new(), ..reply.clone() };
        let answer = match &event.kind {
            EventKind::BeforeTool(_) | EventKind::Delegate(_) => {
                for_the_model.to_hook_json(names::PRE_TOOL_USE)
            }
            EventKind::TurnEnd(end) => for_the_model.to_block_json(end),
            _ => reply::object([("additionalContext", reply.context.as_deref())]),
        };
        let notice = reply.notice().map(|line| json!({"type": "progress", "message": line}));
        let lines: Vec<String> =
            notice.iter().chain([&answer]).filter_map(reply::serialize).collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    fn wiring(&self, env: &Env, scope: InstallScope) -> Wiring {
        let home = transcripts::home(env);
        let paths = AgentPaths {
            home: home.clone(),
            folder: ".github",
            settings: "hooks/memkit.json",
            instructions: "AGENTS.md",
            user_instructions: Some("copilot-instructions.md"),
        };
        let defaults = Wiring::defaults(env, scope, paths);
        Wiring {
            marker_paths: vec![home, defaults.folder.join("copilot-instructions.md")],
            version: Some(1),
            hooks: &HOOKS,
            stops_on_defaults_hook: true,
            manual_step: (!matches!(scope, InstallScope::User))
                .then_some("Start `copilot` here, and trust the folder when it asks."),
            ..defaults
        }
    }

    fn transcripts(&self) -> Option<&'static dyn TranscriptFormat> {
        Some(&CopilotTranscripts)
    }
}

/// A command's output ends as in `<shellId: 1 completed with exit code 3>`.
fn result(payload: &Payload) -> ToolResult {
    let result = payload.result(|| {
        let result: Value = read(&payload.tool_result);
        result["text_result_for_llm"].as_str().unwrap_or("").to_owned()
    });
    let ending = result.output.trim_end().rsplit_once(" with exit code ");
    let status = ending.and_then(|(_, code)| code.strip_suffix('>')?.parse::<i64>().ok());
    ToolResult { is_failure: status.is_some_and(|code| code != 0), ..result }
}
