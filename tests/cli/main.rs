//! Tests through the two programs, on real files, each in a home folder of its own.

mod bad_input;
mod cache;
mod conversations;
mod docs;
mod init;
mod layouts;
mod mcp;
#[cfg(feature = "meaning")]
mod meaning;
mod nothing_lost;
mod profiles;
mod ranking;
mod reading;
mod recall;
mod sandbox;
mod scene;
mod tour;
mod triggers;
mod upkeep;
mod writing;
