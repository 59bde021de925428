//! Writes entries into a `<memory>` element that stays within its budget, as data.
//!
//! All sizes are in UTF-16 units, which is how the client counts.

mod entry;
mod envelope;
mod escape;

pub(crate) use entry::details;
pub(crate) use entry::unseen_part;
pub(crate) use envelope::ends_in_envelope;
pub(crate) use envelope::{Envelope, Topic};
pub(crate) use escape::safe;
