//! Tests through the two programs, on real files, each in a home folder of its own.
//!
//! A test plays one scenario and compares all that came of it. Edge cases of a parser or of the
//! ranking belong in a table in their crate. `cargo insta review` shows each changed snapshot:
//! read it before you accept it.

mod agents;
mod background;
mod docs;
mod faults;
mod hook;
mod layouts;
mod learning;
mod mcp;
mod reading;
mod setup;
mod support;
mod tour;
mod writing;
