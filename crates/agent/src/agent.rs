//! The [`Agent`] trait, through which every other crate reaches an agent.

use std::path::{Path, PathBuf};

use memkit_core::Env;

use crate::event::{self, Event};
use crate::payload::Payload;
use crate::reply::Reply;
use crate::transcript::Transcripts;
use crate::wiring::{Instructions, Reach, Wiring};

pub trait Agent: Sync {
    /// What `--agent` takes.
    fn id(&self) -> &'static str;

    /// The program, as in "start a new Claude Code session".
    fn product(&self) -> &'static str;

    /// The model, as in "Claude would get nothing".
    fn name(&self) -> &'static str;

    fn capabilities(&self) -> Capabilities;

    /// Whether it sent `payload`. This is asked where the hook's command names no agent.
    fn has_sent(&self, _payload: &Payload) -> bool {
        false
    }

    /// `None` is an event that memkit has nothing to say to.
    fn decode(&self, env: &Env, payload: Payload) -> Option<Event>;

    /// What the hook prints in answer to `event`, if anything.
    fn encode(&self, event: &Event, reply: &Reply) -> Option<String>;

    /// Whether the call `later` was sent before the model could read the result of `earlier`.
    /// Where that can't be told, the answer is no.
    fn in_same_reply(&self, _event: &Event, earlier: &str, later: &str) -> SameReply {
        SameReply::Known(
            event::reply_of(earlier).is_some_and(|reply| event::reply_of(later) == Some(reply)),
        )
    }

    /// Where and how memkit is installed. `init`, `uninstall` and `doctor` all go by this.
    fn wiring(&self, env: &Env, reach: Reach) -> Wiring;

    /// Which files it loads by itself at a session's start.
    fn instructions(&self) -> Instructions;

    /// The id of the session whose shell runs this process, if the agent tells.
    fn shell_session(&self, _env: &Env) -> Option<String> {
        None
    }

    /// Its past conversations, if memkit can read them.
    fn transcripts(&self) -> Option<&'static dyn Transcripts> {
        None
    }

    /// The notes that it keeps by itself, if it does.
    fn own_memory(&self) -> Option<&'static dyn OwnMemory> {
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

/// What a client can do with a reply. The hook makes up for the rest.
#[derive(Clone, Copy, Debug)]
pub struct Capabilities {
    /// The most context that it takes from one hook, in UTF-8 bytes. [`Event::room`] is the same
    /// in the units of our budgets.
    pub context_bytes: usize,
    /// Whether a hook can have the user decide on a call.
    pub can_ask: bool,
    /// Whether context given before a call reaches the model. If not, it is given afterwards.
    pub has_context_before_calls: bool,
    /// Whether what is said at a start or at a call is still there when the session is resumed.
    /// A client without that also runs a start's hook side by side with the first prompt's.
    pub has_lasting_context: bool,
    /// Whether the answers of two hooks to a prompt are joined. If not, the last displaces the
    /// first.
    pub joins_answers: bool,
}

impl Capabilities {
    /// Each client says what it lacks of these.
    pub(crate) const ALL: Self = Self {
        context_bytes: usize::MAX,
        can_ask: true,
        has_context_before_calls: true,
        has_lasting_context: true,
        joins_answers: true,
    };
}

/// An agent's own folder of Markdown notes, with a `MEMORY.md` as their index.
pub trait OwnMemory: Sync {
    /// Where it keeps them for the repository at `top`, unless the project says otherwise.
    fn usual_folders(&self, env: &Env, top: &Path) -> Vec<PathBuf>;

    /// The folder that the settings of the project at `root` name instead. A clone could have
    /// written those, so this is only ever compared, and never read.
    fn chosen_folder(&self, env: &Env, root: &Path) -> Option<PathBuf>;
}
