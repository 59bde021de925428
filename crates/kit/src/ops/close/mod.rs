//! `close`: ends a session with a new handoff, and whatever else it has to record, all or none.

mod closer;
mod closing;
mod document;
mod in_seed;
mod write;

pub use closer::Closer;
pub use closing::Closing;
pub use document::from_document;
pub use write::close;
