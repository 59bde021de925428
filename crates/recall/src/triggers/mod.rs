//! Whether a tool call matches a `paths` or a `commands` trigger.

pub(crate) mod globs;
pub(crate) mod shell;
