//! Cuts a file of many entries into [`Block`]s: list items, lines, paragraphs and table rows.

mod block;
mod boundaries;
mod outline;
mod split;
pub(crate) mod table;
#[cfg(test)]
mod tests;

pub use super::bullet::{Tick, bullet};
pub use block::{Block, EMPTY_LIST, ListKind, Shape};
pub(crate) use split::above_end;
pub use split::split;
