//! `log`: adds an entry to the diary.

use std::fmt;

use anyhow::Result;
use memkit_core::{Entry, Kind};
use memkit_pack::Part;
use memkit_pack::transaction::{NewEntry, Transaction};

use crate::kit::Kit;

#[derive(Debug)]
pub struct Logged {
    pub path: String,
}

pub fn log(kit: &Kit, transaction: &mut Transaction, words: &str) -> Result<Logged> {
    kit.pack()?;
    let body = kit.input.required("the entry", words)?;
    transaction.describe("log", &body);
    let entry = Entry { kind: Kind::Diary, body, ..Entry::default() };
    let added = kit.append(transaction, Part::Diary, &NewEntry { entry, ..NewEntry::default() })?;
    Ok(Logged { path: added.path })
}

impl fmt::Display for Logged {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Logged in {}.", self.path)
    }
}
