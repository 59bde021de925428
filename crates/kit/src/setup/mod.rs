//! `init` and `uninstall`: putting memkit into a project, and taking it out again. The agent's
//! [`Wiring`](memkit_agent::wiring::Wiring) says where everything goes.

pub mod agents;
mod answers;
mod exclude;
pub(crate) mod hook_line;
mod hooks;
mod init;
pub(crate) mod instructions;
mod json;
mod local;
mod notes_folder;
mod options;
mod own_memory;
mod placement;
pub mod plugin;
mod programs;
mod publish;
pub mod sandbox;
mod scaffold;
pub(crate) mod sealed;
pub(crate) mod settings;
mod skills;
mod snippets;
pub mod sources;
mod team;
mod uninstall;

pub use answers::Answers;
pub use exclude::seen_despite_exclude;
pub use init::{init, remember};
pub use options::{Hook, Options, Sharing, Skill, Sources};
pub(crate) use placement::Placement;
pub use programs::Programs;
pub use publish::seen_by_git;
pub use uninstall::{forget, left_behind, uninstall};
