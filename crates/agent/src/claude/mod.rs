//! Claude Code.

mod agent;
mod calls;
mod folders;
mod hook;
mod info;
mod memory;
mod prompt_outcome;
mod record;
mod running;
mod transcripts;
mod wiring;

pub(crate) use agent::ClaudeCode;
pub(crate) use folders::transcript_of;
