//! The named values of a list item: `(paths: src/**; owner: Sam)` at the end of its line, or
//! `- owner: Sam` under it.

mod change;
mod key;
mod read;
#[cfg(test)]
mod tests;
mod write;

pub(crate) use change::change;
pub(crate) use key::{Field, FieldKey};
pub(crate) use read::{Fields, is_label, of_line};
pub(crate) use write::{after_words, group, value};
