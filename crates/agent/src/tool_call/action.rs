//! An [`Action`]: one thing that a tool call does.

use std::path::PathBuf;

use super::edit::TextEdit;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// With the line for the shell.
    Run(String),
    Read(PathBuf),
    Change {
        path: PathBuf,
        edit: TextEdit,
    },
}
