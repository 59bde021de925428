//! What memkit remembers outside the repository. All of it may be lost without harm to the memory.

pub mod activity;
pub mod announced;
pub mod closes;
pub mod context;
pub mod copies;
mod file;
pub mod git_progress;
pub mod hooked;
pub mod last_recall;
pub mod learning;
pub mod receipt;
pub mod sandboxes;
pub mod session;
pub(crate) mod session_index;
pub mod traces;
pub(crate) mod upgrade;

pub use file::{LAST_DIGEST, PRINTED, REVIEW_PAGE, StateFile, TENDING_SUGGESTED};
pub use last_recall::LAST_RECALL;
