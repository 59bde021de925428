//! OpenAI's Codex CLI.

mod agent;
mod transcripts;

pub(crate) use agent::Codex;
