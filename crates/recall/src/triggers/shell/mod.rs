//! Matches a `commands` trigger against the commands that a shell line would really run.

mod commands;
mod pattern;
#[cfg(test)]
mod tests;

pub(crate) use commands::Commands;
pub(crate) use pattern::{matches, may_match};
