//! The one way by which a user's file is changed.
//!
//! An operation builds its change in memory, in a [`Transaction`]. That gives a [`Plan`], which can
//! be shown. A [`Writer`] then writes it under a lock, whole or not at all, and keeps each file's
//! encoding, line ends, permissions and symlink. The [`Journal`] has what it takes to mend a change
//! that was cut short, and to undo one.

mod append;
mod archiving;
mod content;
mod delta;
mod draft;
mod editor;
mod encoding;
mod following;
mod journal;
mod lock;
mod names;
mod not_secret;
mod operation;
mod plan;
mod recovery;
mod staging;
mod system;
mod tending;
#[cfg(test)]
mod tests;
mod undo;
mod writer;

pub use append::{Appended, Conventions, NewEntry};
pub use archiving::Kept;
pub use draft::Transaction;
pub use editor::Editor;
pub use journal::Journal;
pub use operation::Operation;
pub use plan::{Change, Plan};
pub use staging::CommitError;
pub use undo::History;
pub use writer::{Applied, Writer, preview, unfinished};
