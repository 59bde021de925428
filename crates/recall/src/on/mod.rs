//! A handler for each kind of event.

pub(crate) mod prompt;
pub(crate) mod result;
pub(crate) mod start;
pub(crate) mod task;
pub(crate) mod tool;
pub(crate) mod turn_end;
