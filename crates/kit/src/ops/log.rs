//! `log`: adds an entry to the diary.

use anyhow::Result;
use memkit_core::{Entry, Kind};
use memkit_pack::Part;
use memkit_pack::edits::NewEntry;
use memkit_pack::transaction::Transaction;

use super::fact;
use crate::kit::Kit;

pub fn log(kit: &Kit, transaction: &mut Transaction, words: &str) -> Result<String> {
    let (kit, words) = &fact::routed(kit, words);
    kit.pack()?;
    let body = kit.input.required("the entry", words)?;
    transaction.describe("log", &body);
    let entry = Entry { kind: Kind::Diary, body, ..Entry::default() };
    let added = kit.append(transaction, Part::Diary, &NewEntry { entry, ..NewEntry::default() })?;
    let is_private = kit.project.pack_or_default().is_private(added.path.as_ref());
    let how = if is_private { "privately " } else { "" };
    Ok(format!("Logged {how}in {}.", added.path))
}
