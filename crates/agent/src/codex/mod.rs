//! OpenAI's Codex CLI.

mod agent;
mod calls;
mod transcripts;

pub(crate) use agent::Codex;
