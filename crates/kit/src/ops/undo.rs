//! `undo`: takes back a change that memkit made to the pack.

use anyhow::Result;
use memkit_pack::transaction::{History, Operation, Transaction};

use crate::kit::Kit;

/// Undoes change `number`, or else the latest change that is still in force.
pub fn undo(kit: &Kit, transaction: &mut Transaction, number: Option<u64>) -> Result<String> {
    let history = history(kit);
    let operation = history.select(number)?;
    history.undo(transaction, operation)?;
    let Operation { number, time, description, .. } = operation;
    transaction.describe(&format!("undo {number}"), description);
    Ok(format!("Took back change {number} of {} ({description}).", time.format("%Y-%m-%d %H:%M")))
}

pub fn history(kit: &Kit) -> History {
    History::of(&kit.journal())
}
