//! Keeps the receipt true when `undo` takes back an `init` or an `uninstall`. It says whether
//! learning covers the project, and tells other projects whether this one needs a sandbox open.

use memkit_agent::Agent;
use memkit_pack::transaction::{Change, History, Operation};
use memkit_store::state::receipt::Receipt;

use super::agent::settings;
use crate::kit::Kit;
use crate::ops::undo;

/// Call this once `undo` has written `changes`.
pub fn update_receipt(kit: &Kit, changes: &[Change]) {
    let history = undo::history(kit);
    if !first_cause(&history).is_some_and(|cause| is_init(cause) || is_uninstall(cause)) {
        return;
    }
    let mut receipt = Receipt::load(kit.env, kit.project);
    receipt.is_undone = is_set_up_undone(&history);
    for agent in memkit_agent::ALL {
        let texts = changed_settings(kit, *agent, changes);
        if !texts.is_empty() {
            receipt.agents.retain(|id| id != agent.id());
            receipt
                .agents
                .extend(texts.into_iter().any(settings::has_ours).then(|| agent.id().to_owned()));
        }
    }
    receipt.save(kit.env, kit.project);
}

/// The change that the latest one took back or brought back, through any undos of undos.
fn first_cause(history: &History) -> Option<&Operation> {
    let mut operation = history.operations.first()?;
    while let Some(number) = operation.undoes {
        operation = history.operations.iter().find(|earlier| earlier.number == number)?;
    }
    Some(operation)
}

/// Whether each `init` of this working tree, since the last `uninstall` in force, is undone.
fn is_set_up_undone(history: &History) -> bool {
    let here = history.operations.iter().filter(|one| one.is_of_this_tree());
    let recent = here.take_while(|one| !is_uninstall(one) || history.is_undone(one));
    recent.filter(|one| is_init(one)).all(|init| history.is_undone(init))
}

/// The new texts of those of the agent's settings that are among `changes`.
fn changed_settings<'a>(
    kit: &Kit,
    agent: &'static dyn Agent,
    changes: &'a [Change],
) -> Vec<&'a str> {
    let wiring = kit.for_agent(agent).wiring();
    let files = [wiring.personal_settings, wiring.shared_settings];
    let changed = changes.iter().filter(|one| files.contains(&kit.project.root.join(&one.name)));
    changed.map(|change| change.after.as_deref().unwrap_or("")).collect()
}

fn is_init(operation: &Operation) -> bool {
    operation.description.starts_with("init")
}

fn is_uninstall(operation: &Operation) -> bool {
    operation.description == "uninstall"
}
