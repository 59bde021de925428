//! The agents that memkit serves.

use crate::agent::Agent;
use crate::claude::ClaudeCode;

/// The conversations and the own notes of each of these are searched.
pub static ALL: &[&dyn Agent] = &[&ClaudeCode];

/// The one that `init` sets up and the hook answers.
pub static DEFAULT: &dyn Agent = &ClaudeCode;
