//! One file for each command: its arguments, its help and its `run`.

pub mod close;
pub mod completions;
pub mod cue;
pub mod decide;
pub mod demo;
pub mod doctor;
pub mod done;
pub mod eval;
pub mod init;
pub mod list;
pub mod log;
pub mod mcp;
pub mod meaning;
pub mod note;
pub mod profile;
pub mod prompt;
pub mod search;
pub mod seed;
pub mod show;
pub mod stats;
pub mod tidy;
pub mod uninstall;
pub mod wait;
pub mod wake;
pub mod why;
