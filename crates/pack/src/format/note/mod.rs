//! A note: one fact in a file of its own.

mod name;
mod read;
mod revise;
#[cfg(test)]
mod tests;
mod write;

pub(super) use memkit_core::paths::file_name;
pub use memkit_core::paths::{stem, untagged};
pub use name::slug;
pub(super) use read::parse;
pub use read::{LEARNED, TOLD};
pub(super) use revise::revised;
pub(crate) use write::with_when;
pub use write::{other_keys, render};
