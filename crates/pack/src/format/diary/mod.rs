//! The diary: dated entries, in a file that may grow down or up.

mod direction;
mod head;
mod read;
mod split;
#[cfg(test)]
mod tests;
mod write;

pub(super) use read::parse;
pub use write::{add, render};
