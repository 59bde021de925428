//! What a shell line would really do: the commands that it runs, and the files that it changes.

mod changes;
mod commands;
mod listings;
mod location;
mod options;
mod pattern;
mod rehearsals;
mod spellings;
mod split;
mod state;
#[cfg(test)]
mod tests;
mod wrappers;
mod writing;

pub use changes::Change;
pub use commands::Commands;
pub(crate) use location::Locate;
pub use pattern::line_runs;
pub(crate) use pattern::positions;
pub use writing::Writing;
