//! GitHub's Copilot CLI.

mod agent;
mod transcripts;

pub(crate) use agent::Copilot;
