//! `done`: ticks an open item.

use anyhow::Result;
use memkit_core::{Entry, Kind, Selector, SelectorTarget, text};
use memkit_pack::catalog::{Catalog, Wanted};
use memkit_pack::edits::Editor;
use memkit_pack::transaction::Transaction;

use crate::kit::Kit;

const OPEN_ITEM: SelectorTarget = SelectorTarget { noun: "open item", kind: Some(Kind::Waiting) };

pub fn done(kit: &Kit, transaction: &mut Transaction, item: &Selector) -> Result<String> {
    kit.pack()?;
    let items = kit.entries_with_copies(transaction, Wanted::Items);
    tick(kit, transaction, &items, item)
}

/// Ticks `item`. Callers that tick several pass the same `items`, so that a selector which is given
/// twice doesn't match another item once the first is ticked.
pub(super) fn tick(
    kit: &Kit,
    transaction: &mut Transaction,
    items: &Catalog,
    item: &Selector,
) -> Result<String> {
    let entry = open_item(items, item)?;
    Editor::open(transaction, items, entry)?.tick(kit.env.today())?;
    transaction.describe("done", &entry.title);
    Ok(format!("Done: {}", text::truncate(&entry.title, 80)))
}

pub(super) fn open_item<'a>(items: &'a Catalog, item: &Selector) -> Result<&'a Entry> {
    items.select(item, OPEN_ITEM, |entry| !entry.is_obsolete())
}
