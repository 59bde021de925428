//! Tests through the two programs, on real files, each in a home folder of its own.
//!
//! A test plays one scenario and compares all that came of it. Edge cases of a parser or of the
//! ranking belong in a table in their crate. `cargo insta review` shows each changed snapshot:
//! read it before you accept it.

// What the tests are made with.
mod abridge;
mod in_process;
mod output;
mod reply;
mod sandbox;
mod scene;
mod transcript;

// The tests.
mod agents;
mod bad_input;
mod briefing;
mod bringing_in;
mod cache;
mod closing;
mod conversations;
#[cfg(debug_assertions)]
mod crashes;
mod docs;
mod doctor;
mod editing;
mod faults;
mod file_names;
mod forgetting;
mod format_1;
mod guards;
mod hand_kept;
mod init;
mod local;
mod looking_over;
mod mcp;
#[cfg(feature = "meaning")]
mod meaning;
mod nothing_lost;
#[cfg(unix)]
mod plugin;
mod private;
mod profiles;
mod ranking;
mod reading;
mod recall;
mod reminders;
mod seed;
mod seed_limits;
mod seen;
mod seven;
mod sources;
mod team;
mod tour;
mod triggers;
mod undo;
mod uninstall;
mod untyped;
#[cfg(unix)]
mod upgrades;
mod upkeep;
mod when;
mod writing;
