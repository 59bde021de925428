//! Tool calls, and what they do: the commands that they run, and the files that they touch.

mod action;
mod call;
mod edit;
pub(crate) mod patch;
mod powershell;
mod tools;

pub use action::Action;
pub use call::ToolCall;
pub use edit::{Replacement, TextEdit};
pub(crate) use tools::is_shell;
