//! The [`Agent`] for Gemini CLI.

use memkit_core::Env;
use serde_json::Value;

use super::hook;
use super::info::INFO;
use super::transcripts::{self, GeminiTranscripts};
use crate::agent::{Agent, SameReply};
use crate::event::{self, Event};
use crate::info::AgentInfo;
use crate::payload::Payload;
use crate::reply::Reply;
use crate::transcript::TranscriptFormat;
use crate::wiring::{self, Hook, HookCommand, InstallScope, Places, Wiring};

const HOOKS: [Hook; 5] = [
    Hook::at(hook::SESSION_START),
    Hook::at(hook::BEFORE_AGENT),
    Hook::for_tools(hook::BEFORE_TOOL, "run_shell_command|write_file|replace"),
    Hook::for_tools(hook::AFTER_TOOL, "run_shell_command|read_file|write_file|replace"),
    // With `auto` it fires before every request, whether or not anything is compressed.
    Hook::for_tools(hook::PRE_COMPRESS, "manual"),
];

pub(crate) struct Gemini;

impl Agent for Gemini {
    fn info(&self) -> &'static AgentInfo {
        &INFO
    }

    fn has_sent(&self, payload: &Payload) -> bool {
        let name = payload.transcript_path.as_ref().and_then(|path| path.file_name()?.to_str());
        match payload.hook_event_name.as_str() {
            hook::SESSION_START => {
                payload.timestamp.is_some() && name.is_some_and(|name| name.starts_with("session-"))
            }
            event => HOOKS.iter().any(|hook| hook.event == event),
        }
    }

    fn decode(&self, _env: &Env, payload: Payload) -> Option<Event> {
        hook::decode(payload)
    }

    fn encode(&self, event: &Event, reply: &Reply) -> Option<String> {
        hook::encode(event, reply)
    }

    /// A call's id starts with its time.
    fn in_same_reply(&self, event: &Event, earlier: &str, _later: &str) -> SameReply {
        let (Some(path), Some(time)) = (&event.transcript, event::reply_of(earlier)) else {
            return SameReply::Known(false);
        };
        SameReply::Known(transcripts::has_several_calls_from_before(path, time))
    }

    fn wiring(&self, env: &Env, reach: InstallScope) -> Wiring {
        let places = Places {
            home: transcripts::home(env),
            folder: ".gemini",
            settings: "settings.json",
            instructions: "GEMINI.md",
            users_instructions: Some("GEMINI.md"),
        };
        Wiring {
            allows_comments: true,
            hooks: &HOOKS,
            handler,
            to_do: (!matches!(reach, InstallScope::User)).then_some(
                "Start `gemini` in the project's root, and trust the folder. In a sub-folder it \
                skips the project's hooks.",
            ),
            ..Wiring::usual(env, reach, places)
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
