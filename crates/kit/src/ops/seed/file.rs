//! What the operations on a seed file share.

use std::path::PathBuf;

use anyhow::{Context, Result};
use memkit_core::{Entry, Hint, Kind, fail};
use memkit_pack::format::{Weight, list};
use memkit_pack::transaction::Transaction;

use crate::kit::Kit;

/// Returns the seed file's path and its drafted text.
pub(crate) fn open(kit: &Kit, transaction: &mut Transaction) -> Result<(PathBuf, String)> {
    let Some(path) = kit.project.pack_or_default().seed_file() else {
        let root = kit.project.root.display();
        fail!(
            "there is no memory in the seed layout in {root}; {} starts one",
            Hint::run("init --layout seed")
        )
    };
    let content = transaction.read(&path)?;
    let content =
        content.with_context(|| format!("{} is gone; restore it from git", path.display()))?;
    Ok((path, content))
}

/// The lines of an item with today's date.
pub(crate) fn dated_item(kit: &Kit, kind: Kind, body: String) -> String {
    let date = Some(kit.env.today().to_string());
    list::render(&Entry { kind, body, date, ..Entry::default() }, Weight::Minor)
}
