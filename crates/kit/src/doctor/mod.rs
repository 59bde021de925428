//! `doctor`: checks the installation and the pack, and mends what is safe to mend. A file for each
//! group of checks.

mod budget;
mod content;
mod examine;
mod hooks;
mod indexes;
mod installation;
mod learning;
mod lengths;
mod merges;
mod named_files;
mod purged;
mod report;
mod sharing;
mod strays;
mod triggers;

pub use examine::{examine, fix};
pub use report::{Check, Finding, Report};
