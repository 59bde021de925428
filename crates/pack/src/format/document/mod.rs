//! A file that was written for people or for another tool: rules, lessons, a decision record.

mod genre;
mod read;
mod sections;
#[cfg(test)]
mod tests;

pub use genre::{Genre, record_number};
pub(super) use read::parse;
pub use sections::{Section, sections};
