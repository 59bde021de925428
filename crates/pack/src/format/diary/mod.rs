//! The diary: dated entries, in a file that may grow down or up.

mod cut;
mod direction;
mod head;
mod read;
mod split;
#[cfg(test)]
mod tests;
mod write;

pub use cut::cuts;
pub(super) use read::parse;
pub use write::{add, render};
