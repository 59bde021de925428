//! The index: lines that name notes, and facts that stand there alone.

mod edit;
mod hint;
mod links;
mod read;
#[cfg(test)]
mod tests;

pub use edit::{add, append, line, remove};
pub(crate) use edit::{lines_linking_to, reworded};
pub use hint::{HINT_UNITS, hint, is_outdated, is_stale, join, lists};
pub use read::{exceeds_tokens, is_link};
pub(super) use read::{parse, parse_with_note};
