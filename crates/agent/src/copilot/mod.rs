//! GitHub's Copilot CLI.

mod agent;
mod info;
mod transcripts;

pub(crate) use agent::Copilot;
