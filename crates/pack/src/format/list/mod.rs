//! Entries that are items of a list: rules, terms, decisions and open items.

mod condition;
mod edit;
mod headings;
mod read;
mod read_item;
mod status;
#[cfg(test)]
mod tests;
mod waiting;
mod write;

pub use edit::{Annotation, add, annotate};
pub use read::over;
pub(super) use read::parse;
pub(super) use read_item::read;
pub use read_item::read_one;
pub use write::render;
