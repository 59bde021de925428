//! What has happened in a session, in the same words for every agent.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::tool_call::{Action, ToolCall};

/// How much context, in UTF-16 units, every client accepts from one hook.
pub(crate) const DEFAULT_ROOM: usize = 10_000;
/// The room for a client with no real limit. It fits a briefing and a prompt's notes together.
pub(crate) const LARGE_ROOM: usize = 20_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub kind: EventKind,
    /// The session's id. Without one, no state is kept between events.
    pub session: Option<String>,
    /// The id of the current prompt, used to detect a hook that runs twice.
    pub turn: Option<String>,
    /// The subagent that acts, which has a context of its own.
    pub subagent: Option<String>,
    /// Whether the reply's reader has loaded the instruction files. Some subagents don't.
    pub has_instructions: bool,
    /// Where the agent is working. Relative paths start here.
    pub folder: PathBuf,
    /// Where the agent was launched. It may have changed folder since.
    pub launch: PathBuf,
    /// The transcript of the acting agent or subagent.
    pub transcript: Option<PathBuf>,
    /// The most context that the reply can have, in UTF-16 units.
    pub room: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum EventKind {
    Start(StartCause),
    /// A start at which nothing reaches the model, so its briefing goes with the next prompt.
    SilentStart(StartCause),
    /// A prompt, with the text that the user typed.
    Prompt(String),
    BeforeTool(ToolCall),
    AfterTool(ToolResult),
    /// The agent is about to start a subagent. The reply's context goes to that subagent.
    Delegate(Task),
    /// The event's subagent has just been started.
    SubagentStart,
    /// The user has approved this plan, and the work is about to start.
    Plan(String),
    /// The agent is about to hand the turn back to the user. A `Verdict::Deny` makes it go on.
    TurnEnd(TurnEnd),
    /// The session is over. Nobody reads a reply.
    End,
}

/// Where in a session an event falls. `stats` counts by this.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Start,
    Prompt,
    /// While the agent works.
    Tool,
    End,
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
    /// The call that starts the subagent.
    pub call: ToolCall,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TurnEnd {
    /// The agent's last message. Empty where the client doesn't give it.
    pub reply: String,
    /// Whether a hook has already made this turn go on.
    pub is_continued: bool,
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
    /// A cause that this version of memkit doesn't know.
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
            | Self::Plan(_)
            | Self::TurnEnd(_) => Phase::Tool,
            Self::End => Phase::End,
        }
    }

    /// The event before a tool call that has the single `action`.
    pub fn before(action: Action) -> Self {
        Self::BeforeTool(ToolCall { actions: vec![action], ..ToolCall::default() })
    }
}

/// The `REPLY` of a call id of the form `REPLY/CALL`.
pub(crate) fn reply_of(call: &str) -> Option<&str> {
    Some(call.split_once('/')?.0)
}

impl StartCause {
    /// Whether the agent still has all that it was shown before.
    pub fn keeps_context(self) -> bool {
        matches!(self, Self::Resume | Self::Fork)
    }
}
