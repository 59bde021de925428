//! Writes entries into a `<memory>` element that stays within its budget, as data.
//!
//! All sizes are in UTF-16 units, as a [`Budget`] counts them.

mod budget;
mod entry;
mod envelope;
mod escape;
mod rule_lines;

pub(crate) use budget::Budget;
pub(crate) use entry::{details, full_text, unseen_part};
pub(crate) use envelope::{Envelope, Topic, ends_in_envelope};
pub(crate) use escape::safe;
