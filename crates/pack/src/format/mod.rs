//! Text to entries and back, a folder for each format. Nothing here does any I/O.

mod apply;
#[cfg(test)]
mod checks_tests;
pub mod cues;
pub mod diary;
pub mod document;
pub mod finished;
pub mod handoff;
pub mod index;
mod item;
pub mod list;
mod nesting;
pub mod note;
mod parse;
mod record;
pub mod relink;
pub mod removal;
pub(crate) mod revision;
pub mod seed;
mod status_words;
pub mod tended;
pub mod wording;

pub use item::{Item, Parsed, Weight};
pub use parse::{Format, note_linked_by, parse, parse_masked};
