//! `init` and `uninstall`: putting memkit into a project, and taking it out again. The agent's
//! [`Wiring`](memkit_agent::wiring::Wiring) says where everything goes.

mod answers;
mod init;
pub(crate) mod instructions;
mod json;
mod local;
mod notes_folder;
mod options;
mod own_memory;
mod programs;
mod scaffold;
pub(crate) mod settings;
mod skills;
pub mod sources;
mod team;
mod uninstall;

pub use answers::Answers;
pub use init::{init, remember};
pub use local::seen_by_git;
pub use options::{Hook, Options, Sharing, Skill, Sources};
pub use programs::path_warnings;
pub use uninstall::{forget, uninstall};
