//! The snippet, which tells an agent to use the memory: its text, and the files that get it.

pub(crate) mod instructions;
pub(super) mod snippets;
