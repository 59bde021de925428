//! What memkit remembers outside the repository. All of it may be lost without harm to the memory.

pub mod activity;
pub mod context;
pub mod copies;
pub mod hooked;
pub mod last_recall;
pub mod learned;
pub mod page;
pub mod receipt;
pub mod session;
pub mod tending;
pub mod traces;
pub(crate) mod whose;
