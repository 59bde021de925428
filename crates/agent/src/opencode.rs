//! The [`Agent`] for `opencode`. It has plugins instead of hooks, so our `plugin.js` runs the hook.

use memkit_core::Env;

use crate::agent::Agent;
use crate::event::{self, Event, EventKind};
use crate::info::{AgentInfo, Capabilities};
use crate::names;
use crate::payload::Payload;
use crate::reply::{self, Reply};
use crate::wiring::{AgentPaths, Form, InstallScope, Instructions, Wiring};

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
    shell_variables: &["OPENCODE"],
};

pub(crate) struct OpenCode;

impl Agent for OpenCode {
    fn info(&self) -> &'static AgentInfo {
        &INFO
    }

    fn decode(&self, _env: &Env, mut payload: Payload) -> Option<Event> {
        let kind = payload.take_kind()?;
        Some(Event { room: event::LARGE_ROOM, ..payload.event(kind)? })
    }

    fn encode(&self, event: &Event, reply: &Reply) -> Option<String> {
        reply::serialize(&match &event.kind {
            EventKind::TurnEnd(end) => reply.to_block_json(end),
            kind => reply.to_hook_json(names::of(kind)),
        })
    }

    fn wiring(&self, env: &Env, scope: InstallScope) -> Wiring {
        let config = env.folder_in("XDG_CONFIG_HOME").unwrap_or_else(|| env.home.join(".config"));
        let paths = AgentPaths {
            home: config.join("opencode"),
            folder: ".opencode",
            settings: "plugins/memkit.js",
            instructions: "AGENTS.md",
            user_instructions: Some("AGENTS.md"),
        };
        let mut defaults = Wiring::defaults(env, scope, paths);
        // Creating its own file would stop OpenCode from reading the user's `CLAUDE.md`.
        let borrowed = env.home.join(".claude").join("CLAUDE.md");
        if matches!(scope, InstallScope::User) && borrowed.exists() {
            defaults.instructions =
                defaults.instructions.filter(|file| file.exists()).or(Some(borrowed));
        }
        Wiring { form: Form::Script(include_str!("opencode/plugin.js")), ..defaults }
    }
}
