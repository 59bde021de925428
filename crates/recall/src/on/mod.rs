//! A handler for each kind of event.

pub(crate) mod prompt;
pub(crate) mod start;
pub(crate) mod tool;
