//! The parts of a set-up that other projects or working trees rely on too. Neither `uninstall` nor
//! `undo` takes those out.

use std::path::PathBuf;

use memkit_pack::transaction::Change;
use memkit_store::state::receipt::Receipt;

use super::agent::agents;
use super::sharing::exclude;
use crate::kit::Kit;

/// The files and folders that `init` may have written, and that are needed elsewhere.
pub fn needed_elsewhere(kit: &Kit) -> Vec<PathBuf> {
    let mut needed = Vec::new();
    for kit in memkit_agent::ALL.iter().map(|agent| kit.for_agent(*agent)) {
        if let Some(sandbox) = kit.wiring().sandbox
            && is_sandbox_needed_elsewhere(&kit)
        {
            needed.push(sandbox.file);
        }
    }
    if let Some(checkout) = &kit.project.checkout
        && !kit.project.pack_or_default().is_seen_by_git()
        && !exclude::other_trees(kit).is_empty()
    {
        needed.push(checkout.exclude());
        needed.push(kit.project.pack_or_default().home().to_owned());
    }
    needed
}

pub(super) fn is_sandbox_needed_elsewhere(kit: &Kit) -> bool {
    let others = Receipt::of_others(kit.env, kit.project);

    others.iter().any(|receipt| receipt.agents.iter().any(|id| id == kit.agent.id()))
}

/// Other projects tell from the receipt whether this one needs a sandbox open. Call this once
/// `undo` has written `changes`, which may have taken such an agent out or brought it back.
pub fn update_receipt(kit: &Kit, changes: &[Change]) {
    for agent in memkit_agent::ALL {
        let wiring = kit.for_agent(*agent).wiring();
        let settings = &wiring.personal_settings;
        let is_changed = changes.iter().any(|one| kit.project.root.join(&one.name) == *settings);
        if wiring.sandbox.is_none() || !is_changed {
            continue;
        }
        let mut receipt = Receipt::load(kit.env, kit.project);
        receipt.agents.retain(|id| id != agent.id());
        if agents::runs_hook(settings) {
            receipt.agents.push(agent.id().to_owned());
        }
        receipt.save(kit.env, kit.project);
    }
}
