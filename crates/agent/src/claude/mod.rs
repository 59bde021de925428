//! Claude Code.

mod agent;
mod answers;
mod calls;
mod conversation;
mod folders;
mod headless;
mod hook;
mod info;
mod memory;
mod prompt_outcome;
mod queue;
mod record;
mod running;
mod transcripts;
mod typed;
mod wiring;

pub(crate) use agent::ClaudeCode;
pub(crate) use folders::transcript_of;
