//! The [`Headless`] trait, with what it takes and gives.

use std::time::Duration;

use anyhow::Result;
use memkit_core::Env;
use serde_json::Value;

/// Set for the client that a pass starts. A hook that finds it does nothing.
pub const IN_PASS_VARIABLE: &str = "MEMKIT_IN_PASS";

pub trait Headless: Sync {
    /// Whether the client is on the PATH.
    fn is_installed(&self, env: &Env) -> bool;

    /// Runs the client in an empty folder, and waits for it. No process is left afterwards.
    fn ask(&self, env: &Env, request: &ModelRequest) -> ModelReply;
}

pub struct ModelRequest<'a> {
    /// The system prompt.
    pub instructions: &'a str,
    /// It must not start with `/`, which a client takes for one of its commands.
    pub input: &'a str,
    /// The JSON Schema of the answer.
    pub schema: Value,
    /// `None` leaves the choice to the client.
    pub model: Option<&'a str>,
    pub time_limit: Duration,
}

pub struct ModelReply {
    /// The model's JSON, unchecked, or why there is none. An error quotes none of the input.
    pub answer: Result<Value>,
    /// What the client reported, also for a request that failed.
    pub usage: Option<Usage>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Usage {
    /// Cached ones too.
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub dollars: Option<f64>,
}
