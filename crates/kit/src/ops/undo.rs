//! `undo`: takes back a change that memkit made to the pack.

use std::fmt;

use anyhow::Result;
use memkit_pack::transaction::{History, Operation, Transaction};

use crate::kit::Kit;

#[derive(Debug)]
pub struct Undone(pub Operation);

/// With no `number`, it is the latest change that is still in force.
pub fn undo(kit: &Kit, transaction: &mut Transaction, number: Option<u64>) -> Result<Undone> {
    let history = history(kit);
    let operation = history.select(number)?;
    transaction.take_back(&history, operation)?;
    transaction.describe(&format!("undo {}", operation.number), &operation.description);
    Ok(Undone(operation.clone()))
}

pub fn history(kit: &Kit) -> History {
    History::of(&kit.journal())
}

impl fmt::Display for Undone {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Operation { number, time, description, .. } = &self.0;
        write!(f, "Took back change {number} of {} ({description}).", time.format("%Y-%m-%d %H:%M"))
    }
}
