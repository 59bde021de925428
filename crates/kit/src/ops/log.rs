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
    is_private: bool,
}

pub fn log(kit: &Kit, transaction: &mut Transaction, words: &str) -> Result<Logged> {
    kit.pack()?;
    let body = kit.input.required("the entry", words)?;
    transaction.describe("log", &body);
    let entry = Entry { kind: Kind::Diary, body, ..Entry::default() };
    let added = kit.append(transaction, Part::Diary, &NewEntry { entry, ..NewEntry::default() })?;
    Ok(Logged { is_private: kit.is_private(&added.path), path: added.path })
}

impl fmt::Display for Logged {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let how = if self.is_private { "privately " } else { "" };
        write!(f, "Logged {how}in {}.", self.path)
    }
}
