//! The hook: an event in, context out. Triggers, guards, the briefing, budgets and rendering.
//!
//! Internal to memkit: nothing here is a stable interface.

pub mod briefing;
pub mod eval;
mod globs;
mod guards;
mod hook;
mod pick;
pub mod prompt;
mod recovery;
mod reminders;
mod render;
mod shell;
pub mod tool;

pub use hook::respond;
pub use pick::{Answer, Outcome, Pick, Reason};
