//! `forget --purge`: erases an entry, or words that no entry has any more, from the files, the
//! archive, the caches and the journals.

mod entry;
mod tending;
mod texts;
mod words;
mod write;

pub(super) use entry::mentions;
pub use write::{Purged, erase_traces, purge};
