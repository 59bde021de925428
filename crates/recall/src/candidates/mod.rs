//! Finds entries for an event by searching: by ranking, by mention, and in past conversations.

pub(crate) mod naming;
pub(crate) mod past;
pub(crate) mod ranked;
