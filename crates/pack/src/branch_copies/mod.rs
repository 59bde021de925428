//! Branch copies: what this clone has saved holds in all its branches and worktrees.
//!
//! Each new shared note, decision or open item gets a copy in the clone's own folder. A working
//! tree that lacks the entry reads the copy. Copies aren't in the journal: [`follow_changes`] makes
//! them agree with every change that is written, an undo too, and [`look_up_in_git`] with all that
//! has happened outside memkit.

mod after_write;
pub(crate) mod contents;
pub(crate) mod folder;
mod in_git;
pub(crate) mod reflog;
pub(crate) mod visible;

pub use after_write::follow_changes;
pub use folder::{Home, Replaced, erase, origin};
pub use in_git::look_up_in_git;
