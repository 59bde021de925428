//! `uninstall`: takes out what `init` put in, the memory aside.

use anyhow::Result;
use memkit_agent::Agent;
use memkit_agent::wiring::Wiring;
use memkit_pack::transaction::Transaction;
use memkit_store::state::hooked;
use memkit_store::state::receipt::Receipt;

use super::agents::{self, Agents};
use super::options::Skill;
use super::{exclude, hooks, sandbox, skills, snippets};
use crate::kit::Kit;

/// For the agents `named`, or with none for all.
pub fn uninstall(
    kit: &Kit,
    transaction: &mut Transaction,
    named: &[&'static dyn Agent],
    skills: &[Skill],
) -> Result<()> {
    transaction.describe("uninstall", "");
    let receipt = Receipt::load(kit.env, &kit.project.root);
    let (leaving, staying) = parted(kit, named);
    let kept: Vec<Wiring> = staying.iter().map(|agent| kit.serving(*agent).wiring()).collect();

    for agent in &leaving {
        let kit = &kit.serving(*agent);
        let wiring = kit.wiring();
        hooks::remove(kit, transaction, &receipt)?;
        if kept.iter().all(|other| other.skills != wiring.skills) {
            skills::remove(transaction, &wiring, skills)?;
        }
        if let Some(sandbox) = wiring.sandbox.filter(|_| !is_set_up_elsewhere(kit)) {
            sandbox::close(kit, transaction, &sandbox)?;
        }
    }
    snippets::remove(kit, transaction, &leaving, &staying)?;
    // The main checkout's files are hidden by the same rules.
    let is_last = staying.is_empty() && kit.project.main_root().is_none();
    if is_last { exclude::show_to_git(kit, transaction) } else { Ok(()) }
}

/// Takes the agents off the receipt. Call it once `uninstall` has written.
pub fn forget(kit: &Kit, named: &[&'static dyn Agent]) {
    let (env, root) = (kit.env, &kit.project.root);
    let mut staying = memkit_store::agents::chosen(env, kit.project);
    staying.retain(|agent| !named.is_empty() && !agents::is_among(*agent, named));
    let mut receipt =
        if staying.is_empty() { Receipt::default() } else { Receipt::load(env, root) };
    receipt.agents = staying.iter().map(|agent| agent.id().to_owned()).collect();

    for agent in if named.is_empty() { memkit_agent::ALL } else { named } {
        hooked::unmark(env, root, agent.id());
        let wiring = kit.serving(*agent).wiring();
        for settings in [&wiring.personal_settings, &wiring.shared_settings] {
            receipt.before.remove(&memkit_core::paths::shown(root, settings));
        }
    }
    receipt.save(env, root);
}

/// Those that leave, and those that stay.
fn parted(kit: &Kit, named: &[&'static dyn Agent]) -> (Agents, Agents) {
    let mut set_up = agents::set_up(kit);
    if named.is_empty() {
        // The plugin leaves a snippet and permissions, but no hook to tell by.
        if !agents::is_among(memkit_agent::DEFAULT, &set_up) {
            set_up.insert(0, memkit_agent::DEFAULT);
        }
        return (set_up, Vec::new());
    }
    set_up.retain(|agent| !agents::is_among(*agent, named));
    (named.to_vec(), set_up)
}

/// The sandbox is the user's, and other projects may need it open.
fn is_set_up_elsewhere(kit: &Kit) -> bool {
    let others = Receipt::of_others(kit.env, &kit.project.root);
    others.iter().any(|receipt| receipt.agents.iter().any(|id| id == kit.agent.id()))
}
