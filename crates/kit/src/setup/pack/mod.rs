//! What goes into the pack: its first files, its notes folder and its sources.

pub(super) mod answers;
pub(super) mod built_in_memory;
pub(super) mod notes_folder;
pub(super) mod scaffold;
pub mod sources;
