//! What never changes about Copilot CLI.

use crate::info::{AgentInfo, Capabilities};
use crate::wiring::Instructions;

pub(super) const INFO: AgentInfo = AgentInfo {
    id: "copilot",
    product: "Copilot CLI",
    name: "Copilot",
    capabilities: Capabilities {
        has_lasting_context: false,
        joins_answers: false,
        ..Capabilities::ALL
    },
    instructions: Instructions {
        names: &["AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"],
        fallback: None,
        rules: Some(".claude/rules"),
        import_depth: 1,
    },
    session_variable: Some("COPILOT_AGENT_SESSION_ID"),
    shell_variables: &["COPILOT_CLI"],
};
