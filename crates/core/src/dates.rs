//! Finds dates as people spell them. An ambiguous date is marked as such, never guessed.
//!
//! A text is cut into runs of digits and of letters (`token`). At each run, `digits` tries
//! spellings such as `2026-01-09`, and then `words` tries spellings such as `9 January 2026`.

mod date;
mod digits;
mod months;
mod order;
mod relative;
mod search;
#[cfg(test)]
mod tests;
mod token;
mod words;

pub use date::{Date, Found, REMEDY};
pub use months::month_named;
pub use order::Order;
pub use relative::{Relative, Tense, Unit};
pub use search::{all, find};
