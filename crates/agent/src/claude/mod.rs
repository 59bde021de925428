//! Claude Code.

mod agent;
mod calls;
mod folders;
mod hook;
mod memory;
mod record;
mod running;
mod transcripts;
mod wiring;

pub(crate) use agent::ClaudeCode;
