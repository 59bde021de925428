//! The agents that memkit serves.

use crate::agent::Agent;
use crate::claude::ClaudeCode;

/// The conversations and the own notes of each of these are searched.
pub static ALL: &[&dyn Agent] = &[&ClaudeCode];

/// The one that `init` sets up and the hook answers.
pub static DEFAULT: &dyn Agent = &ClaudeCode;

/// The files and folders from which any agent takes instructions, served or not, in lower case. An
/// agent may write to a pack unasked, so none of a pack's files can be, or be in, one of these.
pub static OWN_NAMES: &[&str] = &[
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
