//! The [`Agent`] for Codex. Its hooks are Claude Code's, but one key that it doesn't know voids an
//! answer, and so does `ask`.
//!
//! It is never asked headless. No setting takes all tools from `codex exec`: the model's entry in
//! its catalogue brings `exec` or `apply_patch`, and the user's `AGENTS.md` and skills still load.

use std::path::PathBuf;

use memkit_core::Env;

use super::calls;
use super::info::{INFO, OVERRIDE};
use super::transcripts::{self, CodexTranscripts};
use crate::agent::{Agent, SameReply};
use crate::event::{Event, EventKind};
use crate::info::AgentInfo;
use crate::names;
use crate::payload::Payload;
use crate::reply::{self, Reply};
use crate::transcript::TranscriptFormat;
use crate::wiring::{AgentPaths, Hook, InstallScope, ListPath, Sandbox, Wiring};

/// Codex has the user trust each hook's exact definition, so a change here prompts them again.
const HOOKS: [Hook; 6] = [
    Hook::at(names::SESSION_START),
    Hook::at(names::USER_PROMPT_SUBMIT),
    Hook::for_every_tool(names::PRE_TOOL_USE),
    Hook::for_tools(names::POST_TOOL_USE, "Bash|apply_patch"),
    Hook::at(names::SUBAGENT_START),
    Hook::at(names::STOP),
];

pub(crate) struct Codex;

impl Agent for Codex {
    fn info(&self) -> &'static AgentInfo {
        &INFO
    }

    fn has_sent(&self, payload: &Payload) -> bool {
        let name = payload.transcript_path.as_ref().and_then(|path| path.file_name()?.to_str());
        name.map_or(payload.turn_id.is_some(), |name| name.starts_with("rollout-"))
    }

    fn decode(&self, _env: &Env, mut payload: Payload) -> Option<Event> {
        let mut kind = payload.take_kind()?;
        match (&mut kind, payload.transcript_path.as_deref()) {
            (EventKind::BeforeTool(call), _) => calls::tag_id(call, &payload),
            (EventKind::AfterTool(result), Some(path)) => {
                result.is_failure = calls::has_failed(path, &result.call);
            }
            // One more reply would replace the result that a program is waiting for.
            (EventKind::TurnEnd(_), Some(path)) if CodexTranscripts.is_headless(path) => {
                return None;
            }
            _ => {}
        }
        let turn = payload.turn_id.take();
        let mut event = Event { turn, ..payload.event(kind)? };

        // For a command, the folder is the one that it runs in.
        if matches!(event.kind, EventKind::BeforeTool(_) | EventKind::AfterTool(_)) {
            let launch = |path| CodexTranscripts.launch_folder(path);
            event.launch = event.transcript.as_deref().and_then(launch).unwrap_or(event.launch);
        }
        Some(event)
    }

    fn encode(&self, event: &Event, reply: &Reply) -> Option<String> {
        reply::serialize(&match &event.kind {
            EventKind::TurnEnd(end) => reply.to_block_json(end),
            kind => reply.to_hook_json(names::of(kind)),
        })
    }

    /// Only the transcript tells `codex exec` from a terminal.
    fn shows_notices(&self, _env: &Env, event: &Event) -> bool {
        event.transcript.as_deref().is_some_and(|path| {
            CodexTranscripts.launch_folder(path).is_some() && !CodexTranscripts.is_headless(path)
        })
    }

    fn in_same_reply(&self, event: &Event, earlier: &str, later: &str) -> SameReply {
        let in_same = |path: &PathBuf| calls::in_same_reply(path, earlier, later);
        SameReply::Known(event.transcript.as_ref().and_then(in_same).unwrap_or(false))
    }

    fn wiring(&self, env: &Env, scope: InstallScope) -> Wiring {
        let home = transcripts::home(env);
        let list = ListPath { object: "sandbox_workspace_write", key: "writable_roots" };
        let sandbox = Sandbox { file: home.join("config.toml"), list };
        let paths = AgentPaths {
            home,
            folder: ".codex",
            settings: "hooks.json",
            instructions: "AGENTS.md",
            user_instructions: Some("AGENTS.md"),
        };
        let defaults = Wiring::defaults(env, scope, paths);
        let overriding = defaults.instructions.as_ref().map(|file| file.with_file_name(OVERRIDE));
        Wiring {
            instructions: overriding.filter(|file| file.exists()).or(defaults.instructions.clone()),
            hooks: &HOOKS,
            sandbox: Some(sandbox),
            manual_step: Some(
                "Start `codex` here, and trust the folder and memkit's hooks when it asks. Until \
                then it skips them without a word.",
            ),
            ..defaults
        }
    }

    fn transcripts(&self) -> Option<&'static dyn TranscriptFormat> {
        Some(&CodexTranscripts)
    }
}
