//! Claude Code.

mod agent;
mod calls;
mod fate;
mod folders;
mod hook;
mod info;
mod memory;
mod record;
mod running;
mod transcripts;
mod wiring;

pub(crate) use agent::ClaudeCode;
pub(crate) use folders::transcript_of;
