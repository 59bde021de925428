//! What `init` is asked to do.

use std::path::PathBuf;

use memkit_agent::Agent;
use memkit_core::config::Key;
use memkit_pack::Layout;

use super::agent::programs::Programs;
use super::pack::answers::Answers;
use crate::kit::Kit;

pub struct Options {
    /// The agents to set up, including those of an earlier run.
    pub agents: Vec<&'static dyn Agent>,
    /// With `None`, the layout that is there, or the default.
    pub layout: Option<Layout>,
    /// The notes folder, from the project's root.
    pub memory: Option<PathBuf>,
    /// With `None`, the pack stays as it is shared now.
    pub sharing: Option<Sharing>,
    pub hook: Hook,
    pub programs: Programs,
    pub skills: &'static [Skill],
    /// Whether to copy the agent's own notes into the pack, and point it there.
    pub adopt_built_in_memory: bool,
    pub answers: Option<Answers>,
    /// Whether to look for what the repository has written down.
    pub find_sources: bool,
    /// Whether the user agrees to learning in the background. With `None`, that stays as it is.
    pub learn: Option<bool>,
    /// The names to give to files of the layout, by their keys.
    pub file_names: Vec<(Key, String)>,
}

impl Options {
    /// Whether the agent of `kit` gets its hook and its skills from the plugin.
    pub fn leaves_to_plugin(&self, kit: &Kit) -> bool {
        self.hook == Hook::Plugin && kit.wiring().plugin.is_some()
    }
}

/// A change in how the pack is shared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sharing {
    Local,
    /// A local pack becomes a shared one.
    Publish,
    Team,
}

/// Where the hook goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hook {
    /// Into the user's own settings, unless the team's have it.
    Personal,
    /// Into the team's settings, in a form that works on every machine.
    Shared,
    /// The plugin has it, and the skills. For the agents that it doesn't serve, as `Personal`.
    Plugin,
    /// Nowhere, and neither do the permissions and the skills.
    Omitted,
}

/// One of the plugin's skills.
#[derive(Clone, Copy, Debug)]
pub struct Skill {
    pub name: &'static str,
    /// Its `SKILL.md`.
    pub text: &'static str,
}
