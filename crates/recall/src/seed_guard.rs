//! Keeps a tool call from changing the seed.

use memkit_agent::{Action, ToolCall, Verdict};
use memkit_core::paths;
use memkit_pack::format::seed::SeedFile;
use memkit_rules::Step;

use crate::exchange::Exchange;
use crate::step;

const CHANGES_SEED: &str = "memkit refused this call: it would change the seed, which only \
    `memkit seed add` may add to. Leave the `## seed` section exactly as it is. To change \
    another part, quote enough of its lines exactly.";

const MAY_CHANGE_SEED: &str = "memkit: this command changes the file that holds the seed, which \
    only `memkit seed add` may add to. Allow it only if it leaves the `## seed` section as it is.";
const CANNOT_ASK_FOR_SEED: &str = "memkit refused this call: it changes the file that holds the \
    seed, and a hook can't ask the user in this client. Use a memkit command or your edit tool.";

/// Refuses an edit that would change the seed.
pub(crate) fn protect_seed(exchange: &Exchange, call: &ToolCall) -> Option<Verdict> {
    let project = exchange.store.project;
    let file = project.pack()?.seed_file()?;
    let real = paths::real(&file)?;
    let mut edits = Vec::new();
    for action in &call.actions {
        if let Action::Change { path, edit } = action
            && paths::real(&step::absolute(&exchange.event.folder, path)).as_ref() == Some(&real)
        {
            edits.push(edit);
        }
    }
    if edits.is_empty() {
        return None;
    }

    let before = project.site().read(&file).ok()??;
    let after = edits.iter().fold(before.clone(), |text, edit| edit.apply(&text));
    let seed = SeedFile::new(&before).seed();
    let is_changed = seed != SeedFile::new(&after).seed()
        || edits.iter().any(|edit| edit.may_also_change(&before, &seed));
    is_changed.then(|| Verdict::Deny(CHANGES_SEED.to_owned()))
}

/// Has the user confirm a shell command that changes the seed's file, as its result isn't known.
pub(crate) fn confirm_seed_change(exchange: &Exchange, step: &Step) -> Option<Verdict> {
    if step.changed_by_shell.is_empty() {
        return None;
    }
    let real = paths::real(&exchange.store.project.pack()?.seed_file()?)?;
    let is_changed = step.changed_by_shell.iter().any(|file| file.real == real)
        || step.removed_by_shell.iter().any(|folder| real.starts_with(&folder.real));
    is_changed.then(|| {
        if exchange.capabilities.can_ask {
            Verdict::Ask(MAY_CHANGE_SEED.to_owned())
        } else {
            Verdict::Deny(CANNOT_ASK_FOR_SEED.to_owned())
        }
    })
}
