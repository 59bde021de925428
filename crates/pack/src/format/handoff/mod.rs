//! The text of a handoff: its state, its summary, its next action, and whatever else a person keeps
//! in it.

mod parts;
mod rewrite;
#[cfg(test)]
mod tests;

pub(super) use parts::parse;
pub use parts::{Role, is_blank, is_doubled, labelled, next_action, stamped_day};
pub use rewrite::rewritten;
