//! Cursor. This follows its documentation and what other projects report; it was never run.

mod agent;

pub(crate) use agent::Cursor;
