//! Which agents a project is set up for, and which others the user seems to have.

use memkit_agent::Agent;
use memkit_core::{disk, limits};
use memkit_store::agents;

use super::hook_line::PROGRAM;
use crate::kit::Kit;
use crate::setup::placement::Placement;

pub type Agents = Vec<&'static dyn Agent>;

/// The agents that `init` sets up: those `named` now, and all that the user has chosen before.
pub fn wanted(kit: &Kit, named: &[&dyn Agent]) -> Agents {
    let chosen = agents::chosen(kit.env, kit.project);
    let wanted = agents_where(|agent| {
        is_among(agent, named)
            || is_among(agent, &chosen)
            // The record of a choice is lost when the folder is moved.
            || chosen.is_empty() && has_own_hook(&kit.for_agent(agent))
    });
    if wanted.is_empty() { vec![memkit_agent::DEFAULT] } else { wanted }
}

/// The agents that the user has chosen, and those whose hook a teammate has committed.
pub(crate) fn set_up(kit: &Kit) -> Agents {
    let wanted = wanted(kit, &[]);
    agents_where(|agent| {
        let settings = kit.for_agent(agent).wiring().shared_settings;
        is_among(agent, &wanted) || runs_hook(&settings)
    })
}

/// The agents that have files in the project or in the user's home.
pub fn detected(kit: &Kit) -> Agents {
    agents_where(|agent| {
        let wiring = kit.for_agent(agent).wiring();
        wiring.marker_paths.iter().chain([&wiring.shared_settings]).any(|sign| sign.exists())
    })
}

pub fn is_among(agent: &dyn Agent, agents: &[&dyn Agent]) -> bool {
    agents.iter().any(|other| other.id() == agent.id())
}

/// Whether the agent's hook is in settings that can't have come with a clone.
fn has_own_hook(kit: &Kit) -> bool {
    Placement::of(kit) != Placement::Committed && runs_hook(&kit.wiring().personal_settings)
}

pub(crate) fn runs_hook(settings: &std::path::Path) -> bool {
    disk::read(settings, "", limits::NOTE_BYTES).is_ok_and(|text| text.contains(PROGRAM))
}

fn agents_where(predicate: impl Fn(&'static dyn Agent) -> bool) -> Agents {
    memkit_agent::ALL.iter().copied().filter(|agent| predicate(*agent)).collect()
}
