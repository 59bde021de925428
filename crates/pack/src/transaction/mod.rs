//! The one way by which a user's file is changed.
//!
//! An operation builds its change in memory, in a [`Transaction`]. That gives a [`Plan`], which can
//! be shown, and then written: under a lock, each file atomically, and keeping its encoding, line
//! ends, permissions and symlink.

mod append;
mod archiving;
mod draft;
mod editor;
mod encoding;
mod lock;
mod plan;
mod run;
mod staging;
#[cfg(test)]
mod tests;

pub use append::{Appended, Conventions, NewEntry};
pub use draft::Transaction;
pub use editor::Editor;
pub use plan::{Change, CommitError, Plan};
pub use run::{Applied, apply, preview};
