//! The text of a handoff: its state, its summary, its next action, and whatever else a person keeps
//! in it.

mod carried;
mod parts;
mod rewrite;
#[cfg(test)]
mod tests;

pub use carried::{
    PARALLEL, in_one_line, parallel_lines, with_only_state_of, with_state_dated, with_state_undated,
};
pub(super) use parts::parse;
pub use parts::{
    Role, has_state, is_blank, is_doubled, labelled, next_action, stamped_day, stamped_time,
    words_of,
};
pub use rewrite::rewritten;
