//! The [`Agent`] trait, through which every other crate reaches an agent.

use std::path::{Path, PathBuf};

use anyhow::Result;
use memkit_core::Env;

use crate::event::Event;
use crate::reply::Reply;
use crate::transcript::Transcripts;
use crate::wiring::{Instructions, Reach, Wiring};

pub trait Agent: Sync {
    /// The program, as in "start a new Claude Code session".
    fn product(&self) -> &'static str;

    /// The model, as in "Claude would get nothing".
    fn name(&self) -> &'static str;

    fn capabilities(&self) -> Capabilities;

    /// Reads a hook's input. `None` is an event that memkit has nothing to say to. An error must
    /// not quote the input, since it is logged.
    fn decode(&self, env: &Env, payload: &[u8]) -> Result<Option<Event>>;

    /// What the hook prints in answer to `event`, if anything.
    fn encode(&self, event: &Event, reply: &Reply) -> Option<String>;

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

/// What a reply must keep to.
#[derive(Clone, Copy, Debug)]
pub struct Capabilities {
    /// The most context that it takes from one hook, in UTF-16 units.
    pub context_units: usize,
}

/// An agent's own folder of Markdown notes, with a `MEMORY.md` as their index.
pub trait OwnMemory: Sync {
    /// Where it keeps them for the repository at `top`, unless the project says otherwise.
    fn usual_folders(&self, env: &Env, top: &Path) -> Vec<PathBuf>;

    /// The folder that the settings of the project at `root` name instead. A clone could have
    /// written those, so this is only ever compared, and never read.
    fn chosen_folder(&self, env: &Env, root: &Path) -> Option<PathBuf>;
}
