//! Takes out of `tended.md` the lines that name an erased entry, or that have erased words.

use anyhow::Result;
use memkit_core::Entry;
use memkit_pack::catalog::Catalog;
use memkit_pack::format::tended;
use memkit_pack::syntax::phrase::Phrase;
use memkit_pack::transaction::Transaction;

use crate::kit::Kit;

/// `all` are the entries as they were before the purge.
pub(super) fn cut_entry(
    kit: &Kit,
    transaction: &mut Transaction,
    all: &Catalog,
    entry: &Entry,
) -> Result<()> {
    let is_gone = |path: &str| !kit.project.root.join(path).exists();
    let siblings = all.entries_of(&entry.id.path);
    rewrite(kit, transaction, |text| tended::without_entry(text, entry, siblings, is_gone))
}

pub(super) fn cut_words(kit: &Kit, transaction: &mut Transaction, words: &Phrase) -> Result<()> {
    rewrite(kit, transaction, |text| tended::without_lines(text, &words.lines_in(text)))
}

fn rewrite(kit: &Kit, transaction: &mut Transaction, cut: impl Fn(&str) -> String) -> Result<()> {
    let Some(path) = kit.project.pack_or_default().tended_file() else { return Ok(()) };
    let text = transaction.text(&path)?;
    let rest = cut(&text);
    if rest == text { Ok(()) } else { transaction.write(&path, rest) }
}
