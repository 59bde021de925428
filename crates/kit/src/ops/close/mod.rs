//! `close`: ends a session with a new handoff, and whatever else it has to record, all or none.

mod closing;
mod document;
mod in_seed;
mod write;

pub use closing::Closing;
pub use document::from_document;
pub use write::{adopt_handoff, close, known_handoff};
