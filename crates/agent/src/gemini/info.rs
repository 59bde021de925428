//! What never changes about Gemini CLI.

use crate::info::{AgentInfo, Capabilities};
use crate::wiring::Instructions;

pub(super) const INFO: AgentInfo = AgentInfo {
    id: "gemini",
    product: "Gemini CLI",
    name: "Gemini",
    // It can ask, but without a terminal it then waits for ever, and a hook can't tell.
    capabilities: Capabilities {
        can_ask: false,
        has_context_before_calls: false,
        ..Capabilities::ALL
    },
    instructions: Instructions {
        names: &["GEMINI.md"],
        fallback: None,
        rules: None,
        import_depth: 4,
    },
    session_variable: None,
    shell_variables: &["GEMINI_CLI"],
};
