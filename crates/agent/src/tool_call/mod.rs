//! Tool calls, and what they do: the commands that they run, and the files that they touch.

mod action;
mod call;
pub(crate) mod patch;
mod powershell;
mod tools;

pub use action::{Action, Replacement, TextEdit};
pub use call::ToolCall;
pub(crate) use tools::is_shell;
