//! Finds and masks keys, tokens and passwords.
//!
//! To recognize a new kind of secret, add a rule to `rules.rs` and a case to `tests.rs`.

mod allowlist;
mod rules;
mod scan;
#[cfg(test)]
mod tests;
mod values;

pub use allowlist::{Allowlist, mask_file};
pub use scan::{Secret, find, mask};
