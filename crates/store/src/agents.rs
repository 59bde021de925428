//! Which agents the user works with in a project. Only their conversations are read.

use std::path::PathBuf;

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
    let receipts = [Receipt::load(env, project), Receipt::of_user(env)];
    let receipts = receipts.into_iter().chain(Receipt::of_main_checkout(env, project));
    let mut ids: Vec<String> = receipts.flat_map(chosen_in).collect();
    if ids.is_empty() {
        ids.push(memkit_agent::DEFAULT.id().to_owned());
    }
    ids.extend(roots.iter().flat_map(|root| hooked::agents(env, root)));
    with_ids(&ids)
}

/// The agents that `init` has set up here, or else in the main checkout.
pub fn chosen(env: &Env, project: &Project) -> Vec<&'static dyn Agent> {
    let mut ids = chosen_in(Receipt::load(env, project));
    if ids.is_empty()
        && let Some(main) = Receipt::of_main_checkout(env, project)
    {
        ids = chosen_in(main);
    }
    with_ids(&ids)
}

/// Whether this user has set `agent` up with `init`, here or in the main checkout, and has neither
/// undone that nor uninstalled it.
pub fn is_set_up(env: &Env, project: &Project, agent: &dyn Agent) -> bool {
    let has_it = |receipt: Receipt| {
        !receipt.is_undone && chosen_in(receipt).iter().any(|id| id == agent.id())
    };
    has_it(Receipt::load(env, project))
        || Receipt::of_main_checkout(env, project).is_some_and(has_it)
}

/// The agent that commands name in their output, and simulate prompts for.
pub fn primary(env: &Env, project: &Project) -> &'static dyn Agent {
    chosen(env, project).first().copied().unwrap_or(memkit_agent::DEFAULT)
}

fn chosen_in(receipt: Receipt) -> Vec<String> {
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
