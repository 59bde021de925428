//! The [`Agent`] for `opencode`. The payloads are those that `plugin.js` sends.

use memkit_core::Env;

use crate::agent::Agent;
use crate::event::{self, Event, EventKind};
use crate::info::{AgentInfo, Capabilities};
use crate::names;
use crate::payload::{Payload, read};
use crate::reply::{self, Reply};
use crate::wiring::{Form, InstallScope, Instructions, Places, Wiring};

const INFO: AgentInfo = AgentInfo {
    id: "opencode",
    product: "OpenCode",
    name: "OpenCode",
    capabilities: Capabilities {
        can_ask: false,
        has_context_before_calls: false,
        ..Capabilities::ALL
    },
    instructions: Instructions {
        names: &["AGENTS.md"],
        fallback: Some("CLAUDE.md"),
        rules: None,
        import_depth: 0,
    },
    session_variable: None,
};

pub(crate) struct OpenCode;

impl Agent for OpenCode {
    fn info(&self) -> &'static AgentInfo {
        &INFO
    }

    fn decode(&self, _env: &Env, mut payload: Payload) -> Option<Event> {
        let kind = match payload.hook_event_name.as_str() {
            names::SESSION_START => EventKind::Start(payload.start_cause()),
            names::SUBAGENT_START => EventKind::SubagentStart,
            names::USER_PROMPT_SUBMIT => EventKind::Prompt(payload.prompt.take()?),
            names::PRE_TOOL_USE => EventKind::BeforeTool(payload.call()),
            names::POST_TOOL_USE => {
                EventKind::AfterTool(payload.result(|| read(&payload.tool_response)))
            }
            _ => return None,
        };
        Some(Event { room: event::AMPLE_ROOM, ..payload.event(kind)? })
    }

    fn encode(&self, event: &Event, reply: &Reply) -> Option<String> {
        reply::printed(&reply.nested(names::of(&event.kind)))
    }

    fn wiring(&self, env: &Env, reach: InstallScope) -> Wiring {
        let config = env.folder_in("XDG_CONFIG_HOME").unwrap_or_else(|| env.home.join(".config"));
        let places = Places {
            home: config.join("opencode"),
            folder: ".opencode",
            settings: "plugins/memkit.js",
            instructions: "AGENTS.md",
            users_instructions: Some("AGENTS.md"),
        };
        let mut usual = Wiring::usual(env, reach, places);
        // A file of its own would hide the user's instructions for Claude Code, which it reads.
        let borrowed = env.home.join(".claude").join("CLAUDE.md");
        if matches!(reach, InstallScope::User) && borrowed.exists() {
            usual.instructions = usual.instructions.filter(|own| own.exists()).or(Some(borrowed));
        }
        Wiring { form: Form::Script(include_str!("plugin.js")), ..usual }
    }
}
