//! The [`Agent`] for Cursor. It runs Claude Code's hooks too, so it may send each event twice, and
//! once with no `--agent`. This follows its documentation and others' reports; it was never run.

use std::path::PathBuf;

use memkit_core::Env;
use serde_json::Value;

use crate::agent::Agent;
use crate::event::{self, Event, EventKind, StartCause, ToolResult, TurnEnd};
use crate::info::{AgentInfo, Capabilities};
use crate::names;
use crate::payload::{Payload, read};
use crate::reply::{self, Reply, Verdict};
use crate::wiring::{AgentPaths, Form, Hook, InstallScope, Instructions, Wiring};

const SESSION_START: &str = "sessionStart";
const BEFORE_SUBMIT_PROMPT: &str = "beforeSubmitPrompt";
const PRE_TOOL_USE: &str = "preToolUse";
const POST_TOOL_USE: &str = "postToolUse";
const POST_TOOL_USE_FAILURE: &str = "postToolUseFailure";
const STOP: &str = "stop";
const PRE_COMPACT: &str = "preCompact";

const HOOKS: [Hook; 7] = [
    Hook::at(SESSION_START),
    Hook::at(BEFORE_SUBMIT_PROMPT),
    Hook::at(PRE_TOOL_USE),
    Hook::for_tools(POST_TOOL_USE, "Shell|Read|Write|Delete"),
    Hook::at(POST_TOOL_USE_FAILURE),
    Hook::at(STOP),
    Hook::at(PRE_COMPACT),
];

const INFO: AgentInfo = AgentInfo {
    id: "cursor",
    product: "Cursor",
    name: "Cursor",
    capabilities: Capabilities {
        can_ask: false,
        has_context_before_calls: false,
        has_lasting_context: false,
        joins_answers: false,
        ..Capabilities::ALL
    },
    instructions: Instructions {
        names: &["AGENTS.md", "CLAUDE.md"],
        fallback: None,
        rules: Some(".cursor/rules"),
        import_depth: 0,
    },
    session_variable: None,
    shell_variables: &["CURSOR_AGENT"],
};

pub(crate) struct Cursor;

impl Agent for Cursor {
    fn info(&self) -> &'static AgentInfo {
        &INFO
    }

    fn has_sent(&self, payload: &Payload) -> bool {
        payload.cursor_version.is_some()
    }

    fn decode(&self, env: &Env, mut payload: Payload) -> Option<Event> {
        let mut room = event::DEFAULT_ROOM;
        let kind = match payload.hook_event_name.as_str() {
            SESSION_START | names::SESSION_START => EventKind::Start(StartCause::Startup),
            PRE_COMPACT => EventKind::SilentStart(StartCause::Compact),
            BEFORE_SUBMIT_PROMPT | names::USER_PROMPT_SUBMIT => {
                EventKind::Prompt(payload.prompt.take()?)
            }
            PRE_TOOL_USE | names::PRE_TOOL_USE => EventKind::BeforeTool(payload.call()),
            POST_TOOL_USE | names::POST_TOOL_USE => EventKind::AfterTool(result(&payload)),
            POST_TOOL_USE_FAILURE | names::POST_TOOL_USE_FAILURE => {
                // It takes no context here.
                room = 0;
                EventKind::AfterTool(ToolResult { is_failure: true, ..result(&payload) })
            }
            STOP | names::STOP => EventKind::TurnEnd(turn_end(&payload)?),
            _ => return None,
        };

        // The user's hooks start in `~/.cursor`, so the process's own folder says nothing.
        let root = read::<Vec<PathBuf>>(&payload.workspace_roots).into_iter().next();
        let launch = env.folder_in("CURSOR_PROJECT_DIR").or(root.clone());
        let launch = root.filter(|root| root.is_dir()).or(launch)?;
        payload.cwd = Some(launch.join(payload.cwd.unwrap_or_default()).components().collect());
        let session = payload.conversation_id.take().or(payload.session_id.take());
        let turn = payload.generation_id.take();
        Some(Event { session, turn, launch, transcript: None, room, ..payload.event(kind)? })
    }

    /// Notices are dropped: Cursor shows the user nothing but a refusal.
    fn encode(&self, event: &Event, reply: &Reply) -> Option<String> {
        if let EventKind::TurnEnd(end) = &event.kind {
            return reply::serialize(&reply::object([("followup_message", reply.held_back(end))]));
        }
        let reason = reply.verdict.as_ref().map(Verdict::reason);
        reply::serialize(&reply::object([
            ("permission", reason.map(|_| "deny")),
            ("user_message", reason),
            ("agent_message", reason),
            ("additional_context", reply.context.as_deref()),
        ]))
    }

    fn wiring(&self, env: &Env, scope: InstallScope) -> Wiring {
        let paths = AgentPaths {
            home: env.home.join(".cursor"),
            folder: ".cursor",
            settings: "hooks.json",
            instructions: "AGENTS.md",
            user_instructions: None,
        };
        Wiring {
            form: Form::Flat,
            version: Some(1),
            hooks: &HOOKS,
            manual_step: Some(
                "Trust the workspace, and look for memkit under Hooks in Cursor's settings. This \
                set-up follows Cursor's documentation, and was never tried in Cursor.",
            ),
            ..Wiring::defaults(env, scope, paths)
        }
    }
}

/// A turn that the user has stopped, or that has failed, must not go on.
fn turn_end(payload: &Payload) -> Option<TurnEnd> {
    let is_continued = read::<u32>(&payload.loop_count) > 0 || read(&payload.stop_hook_active);
    (read::<String>(&payload.status) == "completed")
        .then(|| TurnEnd { reply: String::new(), is_continued })
}

/// A command's output is text, or an object with `stdout`, `stderr` and `exitCode`, or such an
/// object as text.
fn result(payload: &Payload) -> ToolResult {
    let output = match read(&payload.tool_output) {
        Value::String(text) => {
            serde_json::from_str(&text).map_or(Value::String(text), Value::Object)
        }
        other => other,
    };
    let result = payload.result(|| match &output {
        Value::Object(parts) => Vec::from_iter(parts.values().filter_map(Value::as_str)).join("\n"),
        other => other.as_str().unwrap_or("").to_owned(),
    });
    ToolResult { is_failure: output["exitCode"].as_i64().is_some_and(|code| code != 0), ..result }
}
