//! The agents that memkit serves.

use anyhow::{Context, Result};
use memkit_core::Env;

use crate::agent::Agent;
use crate::event::Event;
use crate::payload::Payload;
use crate::{claude, codex, copilot, cursor, gemini, opencode};

pub static ALL: &[&dyn Agent] = &[
    &claude::ClaudeCode,
    &codex::Codex,
    &gemini::Gemini,
    &opencode::OpenCode,
    &copilot::Copilot,
    &cursor::Cursor,
];

/// The agent that `init` sets up and the hook assumes, unless another is named or detected.
pub static DEFAULT: &dyn Agent = &claude::ClaudeCode;

pub fn named(id: &str) -> Option<&'static dyn Agent> {
    ALL.iter().copied().find(|agent| agent.id() == id)
}

/// Parses a hook's input and detects its sender, unless the hook's command has `named` one. Returns
/// `None` for events that memkit ignores. No error quotes the input.
pub fn receive(
    env: &Env,
    named: Option<&'static dyn Agent>,
    input: &[u8],
) -> Result<Option<(&'static dyn Agent, Event)>> {
    let payload = Payload::parse(input).context("the hook's input is not a hook payload")?;
    let sender = || ALL.iter().copied().find(|agent| agent.has_sent(&payload));
    let agent = named.or_else(sender).unwrap_or(DEFAULT);
    Ok(agent.decode(env, payload).map(|event| (agent, event)))
}

/// The id of the session whose shell runs this process, if its agent tells.
pub fn shell_session(env: &Env) -> Option<String> {
    // A nested agent inherits its parent's variables. The parent is usually the default agent.
    ALL.iter().rev().find_map(|agent| agent.info().shell_session(env))
}

/// The agents in whose shell this process seems to run. One that another started inherits its
/// variables, so there may be several.
pub fn in_whose_shell(env: &Env) -> Vec<&'static dyn Agent> {
    ALL.iter().copied().filter(|agent| agent.info().has_marked(env)).collect()
}

/// The files and folders from which any agent takes instructions, served or not, in lower case. An
/// agent may write to a pack unasked, so none of a pack's files can be, or be in, one of these.
pub static AGENT_FILE_NAMES: &[&str] = &[
    "claude.md",
    "claude.local.md",
    "agents.md",
    "agents.override.md",
    "agent.md",
    "gemini.md",
    "skill.md",
    "copilot-instructions.md",
    ".claude",
    ".claude-plugin",
    ".codex",
    ".agents",
    ".gemini",
    ".opencode",
    ".github",
    ".cursor",
    ".windsurf",
    ".clinerules",
    ".roo",
    ".kiro",
    ".continue",
];
