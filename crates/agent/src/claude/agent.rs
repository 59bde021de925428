//! The [`Agent`] for Claude Code. Each part of the work has a file beside this one.

use memkit_core::Env;

use super::headless::PrintMode;
use super::info::INFO;
use super::memory::AutoMemory;
use super::transcripts::ClaudeTranscripts;
use super::{calls, hook, wiring};
use crate::agent::{Agent, BuiltInMemory, SameReply};
use crate::event::Event;
use crate::headless::Headless;
use crate::info::AgentInfo;
use crate::payload::Payload;
use crate::reply::Reply;
use crate::transcript::TranscriptFormat;
use crate::wiring::{InstallScope, Wiring};

pub(crate) struct ClaudeCode;

impl Agent for ClaudeCode {
    fn info(&self) -> &'static AgentInfo {
        &INFO
    }

    fn decode(&self, env: &Env, payload: Payload) -> Option<Event> {
        hook::decode(env, payload)
    }

    fn encode(&self, event: &Event, reply: &Reply) -> Option<String> {
        hook::encode(event, reply)
    }

    fn shows_notices(&self, env: &Env, _event: &Event) -> bool {
        hook::is_attended(env)
    }

    fn in_same_reply(&self, event: &Event, earlier: &str, later: &str) -> SameReply {
        let Some(path) = &event.transcript else { return SameReply::Known(false) };
        calls::in_same_reply(path, earlier, later)
    }

    fn wiring(&self, env: &Env, scope: InstallScope) -> Wiring {
        wiring::wiring(env, scope)
    }

    fn transcripts(&self) -> Option<&'static dyn TranscriptFormat> {
        Some(&ClaudeTranscripts)
    }

    fn headless(&self) -> Option<&'static dyn Headless> {
        Some(&PrintMode)
    }

    fn built_in_memory(&self) -> Option<&'static dyn BuiltInMemory> {
        Some(&AutoMemory)
    }
}
