//! Text to entries and back, a file for each format. Nothing here does any I/O.

pub mod diary;
pub mod index;
mod item;
pub mod list;
pub mod note;
mod parse;
pub mod seed;
mod waiting;

pub use item::{Item, Parsed};
pub use parse::{Format, parse};
