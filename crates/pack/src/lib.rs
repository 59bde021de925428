//! Markdown to entries and back: find the pack, read each layout, edit in place, write atomically.
//!
//! Internal to memkit: nothing here is a stable interface. Readers and editors work on text with
//! `\n` line ends; [`draft`] restores each file's own on the way out.

pub mod draft;
pub mod format;
pub mod handoff;
pub mod imports;
mod layout;
mod project;
pub mod scan;
pub mod syntax;

pub use format::{Format, Item, Parsed, diary, index, list, note, parse, seed};
pub use layout::{Archive, Layout, Part, SEVEN};
pub use project::{Checkout, Project};
pub use syntax::{blocks, front_matter, lines};
