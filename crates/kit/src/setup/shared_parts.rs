//! The parts of a set-up that other projects or working trees rely on too. Neither `uninstall` nor
//! `undo` takes those out.

use std::path::PathBuf;

use memkit_store::state::receipt::Receipt;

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
