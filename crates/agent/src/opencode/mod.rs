//! The `opencode` client. It has no hooks but takes plugins, and ours runs the hook.

mod agent;

pub(crate) use agent::OpenCode;
