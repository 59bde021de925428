//! What goes into the pack: its first files, its notes folder and its sources.

pub(super) mod answers;
pub(super) mod notes_folder;
pub(super) mod own_memory;
pub(super) mod scaffold;
pub mod sources;
