//! Matches a `commands` trigger against the commands that a shell line would really run.

mod commands;
mod options;
mod pattern;
mod split;
#[cfg(test)]
mod tests;
mod wrappers;

pub use commands::Commands;
pub use pattern::line_runs;
pub(crate) use pattern::matches;
