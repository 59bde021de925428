//! Entries that are items of a list: rules, terms, decisions and open items.

mod add;
mod annotate;
mod condition;
mod headings;
mod read;
mod read_item;
mod revise;
mod standalone;
mod status;
#[cfg(test)]
mod tests;
mod waiting;
mod write;

pub use add::add;
pub(super) use add::add_to_section;
pub use annotate::{Annotation, annotate};
pub(super) use headings::MORE;
pub use headings::says_done;
pub use read::obsolete_lines;
pub(super) use read::parse;
pub(super) use read_item::read_alone;
pub use read_item::read_one;
pub(super) use revise::revised;
pub use standalone::{drop_implied, standalone};
pub use write::render;
