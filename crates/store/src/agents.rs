//! Which agents the user works with in a project. Only their conversations are read.

use std::path::{Path, PathBuf};

use memkit_agent::Agent;
use memkit_core::Env;
use memkit_pack::Project;

use crate::state::hooked;
use crate::state::receipt::Receipt;

/// The agents that the user has set up, here or for every project, or whose installed hook has run
/// here. If the user has chosen none, the default agent counts as chosen.
pub fn in_use(env: &Env, project: &Project) -> Vec<&'static dyn Agent> {
    let roots: Vec<PathBuf> =
        [project.root.clone()].into_iter().chain(project.main_root()).collect();
    let mut ids: Vec<String> = roots.iter().flat_map(|root| chosen_at(env, root)).collect();
    ids.extend(chosen_at(env, &env.config));
    if ids.is_empty() {
        ids.push(memkit_agent::DEFAULT.id().to_owned());
    }
    ids.extend(roots.iter().flat_map(|root| hooked::agents(env, root)));
    with_ids(&ids)
}

/// The agents that `init` has set up here, or else in the main checkout.
pub fn chosen(env: &Env, project: &Project) -> Vec<&'static dyn Agent> {
    let mut ids = chosen_at(env, &project.root);
    if ids.is_empty()
        && let Some(main) = project.main_root()
    {
        ids = chosen_at(env, &main);
    }
    with_ids(&ids)
}

/// The agent that commands name in their output, and simulate prompts for.
pub fn primary(env: &Env, project: &Project) -> &'static dyn Agent {
    chosen(env, project).first().copied().unwrap_or(memkit_agent::DEFAULT)
}

fn chosen_at(env: &Env, root: &Path) -> Vec<String> {
    let receipt = Receipt::load(env, root);
    // Before there was a choice, receipts named no agent.
    if receipt.agents.is_empty() && (receipt.no_hooks || !receipt.before.is_empty()) {
        return vec![memkit_agent::DEFAULT.id().to_owned()];
    }
    receipt.agents
}

fn with_ids(ids: &[String]) -> Vec<&'static dyn Agent> {
    let all = memkit_agent::ALL.iter().copied();
    all.filter(|agent| ids.iter().any(|id| id == agent.id())).collect()
}
