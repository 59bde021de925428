//! What has happened in a session, in the same words for every agent.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::tool_call::{Action, ToolCall};

/// What every client takes from one hook.
const DEFAULT_ROOM: usize = 10_000;
/// For a client with no limit to speak of. It holds a briefing and a prompt's notes together.
pub(crate) const LARGE_ROOM: usize = 20_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub kind: EventKind,
    /// With `None`, nothing is remembered from one event to the next.
    pub session: Option<String>,
    /// The id of the prompt being answered, by which a hook that runs twice knows the second time.
    pub turn: Option<String>,
    /// The subagent that acts, which has a context of its own.
    pub subagent: Option<String>,
    /// Whether whoever gets the reply has loaded the instruction files. Some subagents don't.
    pub has_instructions: bool,
    /// Where the agent is working. Relative paths start here.
    pub folder: PathBuf,
    /// Where it was launched. It may have changed folder since.
    pub launch: PathBuf,
    /// The transcript of whoever acts.
    pub transcript: Option<PathBuf>,
    /// The most context that the reply can have, in UTF-16 units.
    pub room: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum EventKind {
    Start(StartCause),
    /// A start at which nothing reaches the model, so its briefing goes with the next prompt.
    SilentStart(StartCause),
    /// With what the user typed.
    Prompt(String),
    BeforeTool(ToolCall),
    AfterTool(ToolResult),
    /// The agent is about to start a subagent. The reply's context goes to that subagent.
    Delegate(Task),
    /// The event's subagent has just been started.
    SubagentStart,
    /// The user has approved this plan, and the work is about to start.
    Plan(String),
}

/// Where in a session an event falls. `stats` counts by this.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Start,
    Prompt,
    /// While the agent works.
    Tool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ToolResult {
    pub call: ToolCall,
    /// What a command printed. Empty for any other call.
    pub output: String,
    /// Whether the agent reports it as failed. `make 2>&1 | tail` never is.
    pub is_failure: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    pub text: String,
    /// All of the call's input, for an agent that wants it back with the changed text.
    pub(crate) input: serde_json::Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum StartCause {
    Startup,
    /// An earlier session goes on.
    Resume,
    /// A copy of an earlier session goes on.
    Fork,
    /// The user has emptied the context.
    Clear,
    /// The context was replaced by a summary.
    Compact,
    /// One that this version of memkit doesn't know.
    Other,
}

impl Event {
    /// An event outside any session, in `folder`.
    pub fn new(kind: EventKind, folder: PathBuf) -> Self {
        let launch = folder.clone();
        Self {
            kind,
            session: None,
            turn: None,
            subagent: None,
            has_instructions: true,
            folder,
            launch,
            transcript: None,
            room: DEFAULT_ROOM,
        }
    }
}

impl EventKind {
    pub fn is_start(&self) -> bool {
        self.phase() == Phase::Start
    }

    pub fn phase(&self) -> Phase {
        match self {
            Self::Start(_) | Self::SilentStart(_) => Phase::Start,
            Self::Prompt(_) => Phase::Prompt,
            Self::BeforeTool(_)
            | Self::AfterTool(_)
            | Self::Delegate(_)
            | Self::SubagentStart
            | Self::Plan(_) => Phase::Tool,
        }
    }

    /// A call that does one thing.
    pub fn before(action: Action) -> Self {
        Self::BeforeTool(ToolCall { actions: vec![action], ..ToolCall::default() })
    }
}

/// The first part of a call's id, if it has two.
pub(crate) fn reply_of(call: &str) -> Option<&str> {
    Some(call.split_once('/')?.0)
}

impl StartCause {
    /// Whether the agent still has all that it was shown before.
    pub fn keeps_context(self) -> bool {
        matches!(self, Self::Resume | Self::Fork)
    }
}
