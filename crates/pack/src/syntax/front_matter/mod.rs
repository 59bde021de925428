//! A note's front matter, read and edited key by key.
//!
//! Much real front matter isn't valid YAML, and YAML would cut `fixed in PR #12` short. So the keys
//! are found by their lines, and an edit touches only the lines of its key.

mod checks;
mod key;
mod read;
#[cfg(test)]
mod tests;
mod write;

pub use super::front_matter_span::locate;
pub(crate) use checks::{checks_key, set_checks};
pub use key::Key;
pub use read::FrontMatter;
pub use write::{extend, flow_list, remove, scalar, set};
