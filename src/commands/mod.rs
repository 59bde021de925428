//! One file for each command: its arguments, its help and its `run`.

pub(crate) mod close;
pub(crate) mod cue;
pub(crate) mod decide;
pub(crate) mod demo;
pub(crate) mod doctor;
pub(crate) mod done;
pub(crate) mod eval;
pub(crate) mod init;
pub(crate) mod list;
pub(crate) mod log;
pub(crate) mod mcp;
pub(crate) mod meaning;
pub(crate) mod note;
pub(crate) mod profile;
pub(crate) mod prompt;
pub(crate) mod search;
pub(crate) mod seed;
pub(crate) mod show;
pub(crate) mod stats;
pub(crate) mod tidy;
pub(crate) mod undo;
pub(crate) mod uninstall;
pub(crate) mod wait;
pub(crate) mod wake;
pub(crate) mod why;
