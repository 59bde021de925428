//! The [`Agent`] for Cursor. It runs Claude Code's hooks too, so it may send each event twice, and
//! once with no `--agent`. This follows its documentation and others' reports; it was never run.

use std::path::PathBuf;

use memkit_core::Env;
use serde_json::Value;

use crate::agent::Agent;
use crate::event::{Event, EventKind, StartCause};
use crate::info::{AgentInfo, Capabilities};
use crate::names;
use crate::payload::{Payload, read};
use crate::reply::{self, Reply, Verdict};
use crate::wiring::{AgentPaths, Form, Hook, InstallScope, Instructions, Wiring};

const SESSION_START: &str = "sessionStart";
const BEFORE_SUBMIT_PROMPT: &str = "beforeSubmitPrompt";
const PRE_TOOL_USE: &str = "preToolUse";
const POST_TOOL_USE: &str = "postToolUse";
const PRE_COMPACT: &str = "preCompact";

const HOOKS: [Hook; 5] = [
    Hook::at(SESSION_START),
    Hook::at(BEFORE_SUBMIT_PROMPT),
    Hook::for_tools(PRE_TOOL_USE, "Shell|Write|Delete"),
    Hook::for_tools(POST_TOOL_USE, "Shell|Read|Write|Delete"),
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
        let kind = match payload.hook_event_name.as_str() {
            SESSION_START | names::SESSION_START => EventKind::Start(StartCause::Startup),
            PRE_COMPACT => EventKind::SilentStart(StartCause::Compact),
            BEFORE_SUBMIT_PROMPT | names::USER_PROMPT_SUBMIT => {
                EventKind::Prompt(payload.prompt.take()?)
            }
            PRE_TOOL_USE | names::PRE_TOOL_USE => EventKind::BeforeTool(payload.call()),
            POST_TOOL_USE | names::POST_TOOL_USE => {
                EventKind::AfterTool(payload.result(|| command_output(read(&payload.tool_output))))
            }
            _ => return None,
        };

        // The user's hooks start in `~/.cursor`, so the process's own folder says nothing.
        let root = read::<Vec<PathBuf>>(&payload.workspace_roots).into_iter().next();
        let launch = env.folder_in("CURSOR_PROJECT_DIR").or(root.clone());
        let launch = root.filter(|root| root.is_dir()).or(launch)?;
        payload.cwd = Some(launch.join(payload.cwd.unwrap_or_default()).components().collect());
        let session = payload.conversation_id.take().or(payload.session_id.take());
        let turn = payload.generation_id.take();
        Some(Event { session, turn, launch, transcript: None, ..payload.event(kind)? })
    }

    /// Notices are dropped: Cursor shows the user nothing but a refusal.
    fn encode(&self, _event: &Event, reply: &Reply) -> Option<String> {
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

/// A command's output is text, or an object with `stdout` and `stderr`, or such an object as text.
fn command_output(output: Value) -> String {
    match output {
        Value::String(text) => match serde_json::from_str(&text) {
            Ok(object @ Value::Object(_)) => command_output(object),
            _ => text,
        },
        Value::Object(parts) => {
            parts.values().filter_map(Value::as_str).collect::<Vec<_>>().join("\n")
        }
        _ => String::new(),
    }
}
