//! The index: lines that name notes, and facts that stand there alone.

mod edit;
mod hint;
mod links;
mod read;
#[cfg(test)]
mod tests;

pub use edit::{append, line, remove};
pub use hint::{HINT_UNITS, add_hint};
pub use read::is_link;
pub(super) use read::{parse, parse_with_note};
