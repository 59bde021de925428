//! Whether every session pays for an index that is past its budget.

use anyhow::Result;
use memkit_core::{Problem, paths};
use memkit_pack::Level;
use memkit_pack::format::index;
use memkit_pack::syntax::lines;
use memkit_pack::transaction::Transaction;
use memkit_store::client;

use super::report::{Check, Report};
use crate::kit::Kit;
use crate::ops::import;
use crate::setup::snippet::instructions;

pub(super) fn check(kit: &Kit, report: &mut Report) {
    let pack = kit.project.pack_or_default();
    let Some(index) = pack.index() else { return };
    let (content, budget) = (pack.site().text_or_empty(&index), kit.project.config.index_tokens);
    let loaded = || client::loaded_files(kit.agent, kit.project, &kit.project.root);
    let is_loaded = || paths::real(&index).is_some_and(|real| loaded().contains(&real));
    if !index::exceeds_tokens(&content, budget) || !is_loaded() {
        return;
    }

    let tokens = import::tokens(&content);
    let message =
        format!("is imported, at about {tokens} tokens a start, and `index_tokens` is {budget}");
    let remedy =
        "take out its `@` line, and the briefing lists the foremost notes; or raise the key";
    let problem = Problem::new(kit.shown(&index), 1, message, remedy);
    if instructions::index_import(&pack.site().text_or_empty(&kit.instruction_file())).is_some() {
        report.add_fixable(Check::IndexOverBudget, problem);
    } else {
        report.add(Check::IndexOverBudget, problem);
    }
}

/// Removes the snippet's import of an index that is over budget. A user's own import stays.
pub(super) fn mend(kit: &Kit, transaction: &mut Transaction) -> Result<()> {
    let (Some(index), Level::Project) = (kit.pack()?.index(), kit.project.level()) else {
        return Ok(());
    };
    if !index::exceeds_tokens(&transaction.text(&index)?, kit.project.config.index_tokens) {
        return Ok(());
    }
    let file = kit.instruction_file();
    let content = transaction.text(&file)?;
    match instructions::index_import(&content) {
        Some(line) => transaction.write(&file, lines::replace(&content, line, "")),
        None => Ok(()),
    }
}
