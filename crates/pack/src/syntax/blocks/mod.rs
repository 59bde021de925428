//! Cuts a file of many entries into [`Block`]s: list items, lines, paragraphs and table rows.

mod block;
mod boundaries;
mod split;
mod table;
#[cfg(test)]
mod tests;

pub use super::bullet::bullet;
pub use block::{Block, Holds, Shape};
pub use split::split;
