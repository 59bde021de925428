//! `init` and `uninstall`: putting memkit into a project, and taking it out again. The agent's
//! [`Wiring`](memkit_agent::wiring::Wiring) says where everything goes.

mod after_undo;
pub(crate) mod agent;
mod init;
mod options;
mod pack;
mod placement;
mod shared_parts;
mod sharing;
pub(crate) mod snippet;
mod uninstall;

pub use after_undo::update_receipt;
pub use agent::programs::Programs;
pub use agent::settings::is_pre_approved;
pub use agent::{agents, plugin, project_sandbox, sandbox};
pub use init::{init, save_receipt};
pub use options::{Hook, Options, Sharing, Skill};
pub use pack::answers::Answers;
pub use pack::sources;
pub(crate) use placement::Placement;
pub use shared_parts::needed_elsewhere;
pub use sharing::exclude::seen_despite_exclude;
pub use sharing::local::seen_by_git;
pub use sharing::restore;
pub use uninstall::{clear_receipt, left_behind, uninstall};
