//! `edit`: changes a note, a decision or an item where it stands.

mod audience;
mod backlinks;
mod by_hand;
mod revision;
mod words;
mod write;

pub use by_hand::{Opened, open, save};
pub use revision::Revision;
pub use words::Words;
pub use write::{Edited, edit};
