//! The journal of past changes, and its two uses: recovering from a crash, and undoing.

pub(super) mod journal;
pub(super) mod operation;
mod origin;
pub(super) mod recovery;
pub(super) mod undo;
