//! `uninstall`: takes out what `init` put in, the memory aside.

use std::path::PathBuf;

use anyhow::Result;
use memkit_agent::Agent;
use memkit_agent::wiring::Wiring;
use memkit_pack::Level;
use memkit_pack::transaction::{Change, Transaction};
use memkit_store::state::hooked;
use memkit_store::state::receipt::Receipt;

use super::agent::agents::{self, Agents};
use super::agent::programs::Programs;
use super::agent::{hooks, plugin, sandbox, skills};
use super::options::Skill;
use super::shared_parts::is_sandbox_needed_elsewhere;
use super::sharing::exclude;
use super::snippet::snippets;
use crate::kit::Kit;

/// Uninstalls the agents `named`, or all if none is named.
pub fn uninstall(
    kit: &Kit,
    transaction: &mut Transaction,
    named: &[&'static dyn Agent],
    skills: &[Skill],
) -> Result<()> {
    transaction.describe("uninstall", "");
    let receipt = Receipt::load(kit.env, kit.project);
    let (leaving, staying) = partition_agents(kit, named);
    let kept: Vec<Wiring> = staying.iter().map(|agent| kit.for_agent(*agent).wiring()).collect();

    for agent in &leaving {
        let kit = &kit.for_agent(*agent);
        let wiring = kit.wiring();
        hooks::remove(kit, transaction, &receipt)?;
        skills::remove(transaction, &wiring, &skills::unshared(&wiring, &kept, skills))?;
        if let Some(sandbox) = wiring.sandbox
            && !is_sandbox_needed_elsewhere(kit)
        {
            sandbox::close(kit, transaction, &sandbox)?;
        }
    }
    snippets::remove(kit, transaction, &leaving, &staying)?;
    if staying.is_empty() && exclude::other_trees(kit).is_empty() {
        exclude::show_to_git(kit, transaction)
    } else {
        exclude::drop_removed(kit, transaction)
    }
}

/// What the user should know after `uninstall` has written `changes`.
pub fn left_behind(kit: &Kit, programs: &Programs, changes: &[Change]) -> Vec<String> {
    let mut remarks = Vec::new();
    for kit in memkit_agent::ALL.iter().map(|agent| kit.for_agent(*agent)) {
        let product = kit.agent.product();
        if plugin::is_in_use(&kit, &programs.own_hook) {
            remarks.push(format!("the plugin goes on running the hook; remove it in {product}"));
        }
        if kit.project.level() == Level::Project && agents::runs_hook(&kit.wiring().user_settings) {
            remarks.push(format!(
                "{product} still has the hook for every project; `memkit --global uninstall` \
                takes that out"
            ));
        }
    }
    let files: Vec<PathBuf> = changes.iter().map(|one| kit.project.root.join(&one.name)).collect();
    if exclude::tracks_any(kit, &files) {
        remarks.push(
            "git tracks some of these files, so committing this takes memkit out for the whole \
            team; to leave alone, restore them with git"
                .into(),
        );
    }
    remarks
}

/// Takes the agents off the receipt. Call it once `uninstall` has written.
pub fn clear_receipt(kit: &Kit, named: &[&'static dyn Agent]) {
    let (env, root) = (kit.env, &kit.project.root);
    let mut staying = memkit_store::agents::chosen(env, kit.project);
    staying.retain(|agent| !named.is_empty() && !agents::is_among(*agent, named));
    let mut receipt =
        if staying.is_empty() { Receipt::default() } else { Receipt::load(env, kit.project) };
    receipt.agents = staying.iter().map(|agent| agent.id().to_owned()).collect();

    for agent in if named.is_empty() { memkit_agent::ALL } else { named } {
        match kit.project.tree() {
            Some(_) => hooked::unmark(env, root, agent.id()),
            None => hooked::unmark_everywhere(env, agent.id()),
        }
        let wiring = kit.for_agent(*agent).wiring();
        if let Some(sandbox) = &wiring.sandbox
            && !is_sandbox_needed_elsewhere(&kit.for_agent(*agent))
        {
            sandbox::clear_record(kit, sandbox);
        }
        for settings in [&wiring.personal_settings, &wiring.shared_settings] {
            receipt.before.remove(&memkit_core::paths::shown(root, settings));
        }
    }
    receipt.save(env, kit.project);
}

/// The agents that are uninstalled, and those that stay.
fn partition_agents(kit: &Kit, named: &[&'static dyn Agent]) -> (Agents, Agents) {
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
