//! Puts one question to the model of the user's own agent, with no tools and no transcript.

pub(crate) mod client;
#[cfg_attr(windows, path = "windows_job.rs")]
mod process_group;
mod request;
pub(crate) mod text;

pub use request::{Headless, IN_PASS_VARIABLE, ModelReply, ModelRequest, Usage};
pub use text::json_in;
