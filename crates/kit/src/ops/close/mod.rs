//! `close`: ends a session with a new handoff, and whatever else it has to record, all or none.

mod closing;
mod document;
mod in_seed;
mod session;
mod write;

pub use closing::Closing;
pub use document::from_document;
pub use session::{adopt_handoff, known_handoff};
pub use write::close;
