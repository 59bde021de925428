//! The rare line that reminds the agent to write something down. It never forces a reply.

mod due;
mod reminder;
pub(crate) mod tending;
mod wording;

pub(crate) use due::{count_change, remind_if_due};
pub(crate) use reminder::Reminder;
