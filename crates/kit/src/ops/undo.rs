//! `undo`: takes back a change that memkit made to the pack.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use memkit_core::Hint;
use memkit_pack::transaction::{History, Operation, Transaction};

use crate::kit::Kit;

/// Undoes change `number`, or else the latest change that is still in force. What an `init` wrote
/// stays if it is among, or inside, the paths that are `needed_elsewhere`.
pub fn undo(
    kit: &Kit,
    transaction: &mut Transaction,
    number: Option<u64>,
    needed_elsewhere: &[PathBuf],
) -> Result<String> {
    let history = history(kit);
    let (operation, is_bare) = (history.select(number)?, number.is_none());
    let kept = if operation.description.starts_with("init") { needed_elsewhere } else { &[] };
    let own = operation.without_files_in(kept);
    ensure!(
        !own.files().is_empty() || operation.files().is_empty(),
        "change {} was not undone: another project or working tree needs what it wrote",
        operation.number
    );
    history.undo(transaction, &own)?;
    let Operation { number, time, description, .. } = operation;
    transaction.describe(&format!("undo {number}"), description);
    let time = time.format("%Y-%m-%d %H:%M");
    let mut reply = format!("Took back change {number} of {time} ({description}).");
    // The user may have meant what was learned in the background since.
    let mut later =
        history.operations.iter().filter(|it| it.number > *number && it.undoes.is_none());
    if is_bare && let Some(pass) = later.find(|it| it.is_background && !history.is_undone(it)) {
        let Operation { number, description, .. } = pass;
        let way_back = format!("`memkit undo {number}` takes it back");
        reply += &format!(" Change {number} ({description}) stays: {way_back}.");
    }
    Ok(reply)
}

pub fn history(kit: &Kit) -> History {
    History::of(&kit.journal())
}

/// The hint that takes back the change being made. `None` if the journal won't have that change.
pub(crate) fn hint(kit: &Kit) -> Option<Hint> {
    kit.journal().check_writable().is_ok().then_some(Hint::Undo)
}
