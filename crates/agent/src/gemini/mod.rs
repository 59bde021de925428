//! Google's Gemini CLI.

mod agent;
mod info;
mod transcripts;

pub(crate) use agent::Gemini;
