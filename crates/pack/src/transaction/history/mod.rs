//! The journal of past changes, and its uses: recovering from a crash, undoing, and erasing.

pub(super) mod erasure;
pub(super) mod journal;
pub(super) mod operation;
mod origin;
pub(super) mod reach;
pub(super) mod recovery;
pub(super) mod trace;
pub(super) mod undo;
