//! Behaviour profiles: YAML files that inherit from one another, in the format of the AXIVO
//! framework. They compile to `memory.json`, and to entries.
//!
//! Internal to memkit: nothing here is a stable interface.

mod compile;
mod entries;
mod library;
mod yaml;

pub use compile::{Settings, compile};
pub use entries::entries;
pub use library::{Library, Profile};
