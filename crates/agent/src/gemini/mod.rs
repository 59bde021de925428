//! Google's Gemini CLI.

mod agent;
mod hook;
mod transcripts;

pub(crate) use agent::Gemini;
