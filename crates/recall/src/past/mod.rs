//! Tries an entry's checks and guard on past conversations, with the matching that the hook uses.
//!
//! Nothing that is read here is kept.

mod replay;
mod report;
mod sessions;
mod trees;

pub use report::{Hit, Report};
pub use sessions::{Reach, replay};
