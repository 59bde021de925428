//! Changes to entries: adding, revising, renaming and archiving them. Each is a function of a
//! [`Transaction`](crate::transaction::Transaction), and only changes its drafts.

mod append;
mod archive;
mod cues;
mod editor;
mod follow;
mod not_secret;

pub use append::{Appended, Conventions, NewEntry, add_item_file, append, had_item_file};
pub use archive::{
    Kept, archive_copy, archive_entries, archive_items, archive_of, archive_text,
    is_empty_item_file, unlist,
};
pub use cues::set_source_cues;
pub use editor::Editor;
pub use follow::{links_to, rename_note, update_index_lines, update_successor_titles};
pub use not_secret::allow_new_secrets;
