//! What only the client's transcript tells about a session, and how that is applied.

pub(crate) mod facts;
pub(crate) mod rewind;
