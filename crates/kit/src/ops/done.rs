//! `done`: ticks an open item.

use std::fmt;

use anyhow::{Result, bail};
use memkit_core::{Entry, Selector, Sought, Status, text};
use memkit_pack::catalog::{Catalog, Wanted};
use memkit_pack::transaction::Transaction;

use crate::kit::Kit;

const OPEN_ITEM: Sought = Sought { noun: "open item", listing: "memkit list --kind waiting" };

#[derive(Debug)]
pub struct Ticked {
    pub title: String,
}

/// The waiting list at one moment. Ticking several items from one keeps a name that is given twice
/// from falling to another item once the first is ticked.
pub(super) struct Items {
    open: Catalog,
    finished: Vec<Entry>,
}

pub fn done(kit: &Kit, transaction: &mut Transaction, item: &Selector) -> Result<Ticked> {
    kit.pack()?;
    Items::read(transaction).tick(kit, transaction, item)
}

impl Items {
    pub(super) fn read(transaction: &Transaction) -> Self {
        let mut open = transaction.entries(Wanted::Items);
        let finished = open.entries.extract_if(.., |entry| entry.status == Status::Done).collect();
        Self { open, finished }
    }

    pub(super) fn tick(
        &self,
        kit: &Kit,
        transaction: &mut Transaction,
        item: &Selector,
    ) -> Result<Ticked> {
        let entry = self.select(item)?;
        transaction.edit(&self.open, entry)?.tick(kit.env.today())?;
        transaction.describe("done", &entry.title);
        Ok(Ticked { title: entry.title.clone() })
    }

    fn select(&self, item: &Selector) -> Result<&Entry> {
        let open = self.open.select(item, OPEN_ITEM);
        if open.is_err()
            && let [finished] = item.matches(&self.finished)[..]
        {
            let title = text::clip(&finished.title, 60);
            bail!("`{title}` is done already; `{}` shows what is open", OPEN_ITEM.listing);
        }
        open
    }
}

impl fmt::Display for Ticked {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Done: {}", text::clip(&self.title, 80))
    }
}
