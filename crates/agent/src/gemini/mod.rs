//! Google's Gemini CLI.

mod agent;
mod hook;
mod info;
mod transcripts;

pub(crate) use agent::Gemini;
