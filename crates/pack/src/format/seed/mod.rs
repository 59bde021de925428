//! The `seed` layout's one file, section by section.

mod edit;
mod file;
mod read;
mod section;
#[cfg(test)]
mod tests;

pub use file::{SectionLines, SeedFile, is_seed};
pub(super) use read::parse;
pub use section::Section;
