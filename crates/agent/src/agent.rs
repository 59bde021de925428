//! The [`Agent`] trait, through which every other crate reaches an agent.

use std::path::{Path, PathBuf};

use memkit_core::Env;

use crate::event::{self, Event};
use crate::headless::Headless;
use crate::info::AgentInfo;
use crate::payload::Payload;
use crate::reply::Reply;
use crate::transcript::TranscriptFormat;
use crate::wiring::{InstallScope, Instructions, Wiring};

pub trait Agent: Sync {
    fn info(&self) -> &'static AgentInfo;

    fn id(&self) -> &'static str {
        self.info().id
    }

    fn product(&self) -> &'static str {
        self.info().product
    }

    fn name(&self) -> &'static str {
        self.info().name
    }

    fn instructions(&self) -> Instructions {
        self.info().instructions
    }

    /// Whether this agent sent `payload`. Used when the hook's command has no `--agent`.
    fn has_sent(&self, _payload: &Payload) -> bool {
        false
    }

    /// Turns a hook payload into an event. Returns `None` for events that memkit ignores.
    fn decode(&self, env: &Env, payload: Payload) -> Option<Event>;

    /// What the hook prints in answer to `event`, if anything.
    fn encode(&self, event: &Event, reply: &Reply) -> Option<String>;

    /// Whether a person sees the notices of a reply to `event`. Where that can't be told, the
    /// answer is no, and what is said only once waits for another session.
    fn shows_notices(&self, _env: &Env, _event: &Event) -> bool {
        false
    }

    /// Whether the call `later` was sent before the model could read the result of `earlier`.
    /// Where that can't be told, the answer is no.
    fn in_same_reply(&self, _event: &Event, earlier: &str, later: &str) -> SameReply {
        SameReply::Known(
            event::reply_of(earlier).is_some_and(|reply| event::reply_of(later) == Some(reply)),
        )
    }

    /// Where and how memkit is installed. `init`, `uninstall` and `doctor` all go by this.
    fn wiring(&self, env: &Env, scope: InstallScope) -> Wiring;

    /// The format of the agent's transcripts, if memkit can read them.
    fn transcripts(&self) -> Option<&'static dyn TranscriptFormat> {
        None
    }

    /// How to put one question to the agent's model, if its client can be run with no tools.
    fn headless(&self) -> Option<&'static dyn Headless> {
        None
    }

    /// The agent's built-in memory, if it has one.
    fn built_in_memory(&self) -> Option<&'static dyn BuiltInMemory> {
        None
    }
}

/// Whether two tool calls were sent in one reply of the model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SameReply {
    Known(bool),
    /// The transcript doesn't have the later call yet, and may have it in a moment.
    Guessed(bool),
}

/// An agent's own folder of Markdown notes, with a `MEMORY.md` as their index.
pub trait BuiltInMemory: Sync {
    /// The default notes folders for the repository at `top`.
    fn usual_folders(&self, env: &Env, top: &Path) -> Vec<PathBuf>;

    /// The folder that the settings of the project at `root` name instead. A clone could have
    /// written those, so this is only ever compared, and never read.
    fn chosen_folder(&self, env: &Env, root: &Path) -> Option<PathBuf>;
}
