//! What never changes about Codex.

use crate::info::{AgentInfo, Capabilities};
use crate::wiring::Instructions;

/// An instruction file that makes the client skip the `AGENTS.md` beside it.
pub(super) const OVERRIDE: &str = "AGENTS.override.md";

pub(super) const INFO: AgentInfo = AgentInfo {
    id: "codex",
    product: "Codex",
    name: "Codex",
    capabilities: Capabilities { context_bytes: 10_000, can_ask: false, ..Capabilities::ALL },
    instructions: Instructions {
        names: &[OVERRIDE],
        fallback: Some("AGENTS.md"),
        rules: None,
        import_depth: 0,
    },
    session_variable: Some("CODEX_SESSION_ID"),
    shell_variables: &["CODEX_THREAD_ID"],
};
