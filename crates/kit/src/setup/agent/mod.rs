//! What goes into an agent: the hook, the permissions, the skills and the sandbox's folders.

pub mod agents;
pub(crate) mod hook_line;
pub(crate) mod hooks;
pub(super) mod json;
pub mod plugin;
pub(super) mod programs;
pub mod project_sandbox;
pub mod sandbox;
pub(crate) mod sealed;
pub(crate) mod settings;
pub(super) mod skills;
