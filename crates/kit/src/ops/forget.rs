//! `forget`: moves an entry and its index line to the archive of its own source.

use anyhow::Result;
use memkit_core::{Entry, Message, Selector, message, text};
use memkit_pack::catalog::Catalog;
use memkit_pack::edits::{self, Editor, Kept};
use memkit_pack::transaction::Transaction;

use super::lookup;
use super::undo;
use crate::kit::Kit;

pub fn forget(kit: &Kit, transaction: &mut Transaction, selector: &Selector) -> Result<Message> {
    let (catalog, entry, _) = lookup::find(kit, transaction, selector)?;

    let sub_items = Editor::open(transaction, &catalog, &entry)?.sub_items();
    let archived_in = move_to_archive(kit, transaction, &catalog, &entry)?;
    transaction.describe("forget", &entry.title);
    let (id, title) = (&entry.id, text::truncate(&entry.title, 70));
    let way_back = undo::hint(kit).map(|undo| message!("; {} brings it back", undo));
    let mut reply =
        message!("Forgot {id} ({title}). It is in {archived_in}{}.", way_back.unwrap_or_default());
    reply.push(remark_on_sub_items(sub_items));
    Ok(reply)
}

/// What a reply adds about the `count` items that were nested in an entry which has left its file.
pub(super) fn remark_on_sub_items(count: usize) -> String {
    if count == 0 {
        return String::new();
    }
    format!(" Left in its place, one level up: {}.", text::count(count, "sub-item"))
}

/// Archives `entry` and its index line, and returns the archive file's path.
pub(crate) fn move_to_archive(
    kit: &Kit,
    transaction: &mut Transaction,
    catalog: &Catalog,
    entry: &Entry,
) -> Result<String> {
    if entry.id.is_whole_file() {
        edits::unlist(transaction, catalog, |note| note == entry.id.path, Kept::All)?;
    }
    let mut editor = Editor::open(transaction, catalog, entry)?;
    let archived = editor.archive()?;
    editor.remove()?;
    Ok(kit.shown(&archived))
}
