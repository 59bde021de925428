//! The one way by which a user's file is changed.
//!
//! An operation builds its change in memory, in a [`Transaction`]. That gives a [`Plan`], which can
//! be shown. A [`Writer`] then writes it under a lock, whole or not at all, and keeps each file's
//! encoding, line ends, permissions and symlink. The [`Journal`] has what it takes to mend a change
//! that was cut short, and to undo one. Changes to entries are in [`crate::edits`].

mod disk;
mod draft;
mod history;
mod names;
mod plan;
#[cfg(test)]
mod tests;
mod writer;

pub use disk::staging::CommitError;
pub use draft::{Draft, Transaction};
pub use history::erasure::Erasure;
pub use history::journal::Journal;
pub use history::operation::Operation;
pub use history::reach::{Mandate, Reach};
pub use history::trace::Trace;
pub use history::undo::History;
pub use plan::{Change, Plan};
pub use writer::{Applied, Writer, preview, unfinished, upgrade_journal};
