//! What never changes about Claude Code.

use crate::info::{AgentInfo, Capabilities};
use crate::wiring::Instructions;

pub(super) const INFO: AgentInfo = AgentInfo {
    id: "claude",
    product: "Claude Code",
    name: "Claude",
    capabilities: Capabilities::ALL,
    instructions: Instructions {
        names: &["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"],
        fallback: Some("AGENTS.md"),
        rules: Some(".claude/rules"),
        import_depth: 4,
    },
    session_variable: Some("CLAUDE_CODE_SESSION_ID"),
    shell_variables: &["CLAUDECODE"],
};
