//! All that memkit knows of coding agents: what each sends to a hook and expects back, how it is
//! set up, and how it records its conversations. No other crate names one.
//!
//! Each agent is a folder that implements [`Agent`], and a line in [`ALL`].
//!
//! Internal to memkit: nothing here is a stable interface.

mod agent;
mod claude;
mod codex;
mod copilot;
mod cursor;
mod event;
mod gemini;
pub mod headless;
mod info;
mod known;
mod names;
mod opencode;
mod payload;
mod reply;
mod sample;
mod tool_call;
pub mod transcript;
pub mod wiring;

pub use agent::{Agent, BuiltInMemory, SameReply};
pub use event::{Event, EventKind, Phase, StartCause, Task, ToolResult, TurnEnd};
pub use info::{AgentInfo, Capabilities};
pub use known::{AGENT_FILE_NAMES, ALL, DEFAULT, in_whose_shell, named, receive, shell_session};
pub use payload::Payload;
pub use reply::{HELD_BACK, Reply, Verdict};
pub use sample::Sample;
pub use tool_call::{Action, Replacement, TextEdit, ToolCall};
