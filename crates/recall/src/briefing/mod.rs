//! The content of a session's briefing.

pub(crate) mod handoff_age;
pub(crate) mod recovery;
pub(crate) mod topics;
pub(crate) mod unfiltered;
