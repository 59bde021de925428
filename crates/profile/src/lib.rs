//! Behaviour profiles: YAML files that inherit from one another, in the format of the AXIVO
//! framework. They compile to `memory.json`, and to entries.
//!
//! Internal to memkit: nothing here is a stable interface.

mod chain;
mod compile;
mod entries;
mod files;
mod library;
mod placeholders;
mod profile;
#[cfg(test)]
mod tests;
mod yaml;

pub use compile::compile;
pub use entries::entries;
pub use library::Library;
pub use placeholders::Placeholders;
pub use profile::{Parent, Profile};
