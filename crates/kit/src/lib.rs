//! What the commands do: writing to the memory, setting it up, checking it and reporting on it.
//!
//! `doctor` may use `setup`, and both may use `ops`, but never the other way.
//!
//! Internal to memkit: nothing here is a stable interface.

pub mod doctor;
mod gate;
mod input;
mod kit;
pub mod learning;
mod new_checks;
pub mod ops;
pub mod reports;
pub mod setup;
mod templates;

pub use gate::Actor;
pub use input::Input;
pub use kit::Kit;
pub use new_checks::{WithNewChecks, with_new_checks};
