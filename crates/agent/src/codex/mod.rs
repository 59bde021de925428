//! OpenAI's Codex CLI.

mod agent;
mod calls;
mod info;
mod transcripts;

pub(crate) use agent::Codex;
