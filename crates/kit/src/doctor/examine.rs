//! Runs every check.

use anyhow::Result;
use memkit_pack::catalog::{Catalog, Wanted};
use memkit_pack::transaction::Transaction;
use memkit_store::{Scope, Store};

use super::indexes::{self, Survey};
use super::report::{Check, Report};
use super::{
    budget, content, installation, learning, lengths, merges, named_files, purged, sharing, strays,
    triggers,
};
use crate::kit::Kit;
use crate::learning::waiting_notes;
use crate::reports::cost::StartCost;
use crate::setup::Programs;

/// Runs all checks. `briefing` is the text of a session's start, for the token estimate.
pub fn examine(kit: &Kit, programs: &Programs, briefing: &str) -> Result<Report> {
    let pack = kit.pack()?;
    let catalog = Catalog::read(pack, Wanted::Everything);
    let mut report = Store::with(kit.env, kit.project, Scope::Live, |store| {
        let mut report = Report::default();
        for problem in store.problems() {
            report.add(Check::Unreadable, problem);
        }
        content::check(pack, store, &catalog, &mut report);
        content::remark_on_expired(kit, &catalog, &mut report);
        strays::remark(kit, store, &mut report);
        merges::check(pack, &catalog, &mut report);
        purged::check(kit, &catalog, &mut report);
        for doubt in &catalog.doubts {
            report.add(Check::Unclear, doubt.clone());
        }
        named_files::check(kit, &catalog, &mut report);
        lengths::check(pack, &mut report);
        for survey in Survey::of_each(pack, store, &catalog) {
            survey.report(&mut report);
        }
        indexes::check_lengths(kit, store, &mut report);
        triggers::check(kit, &catalog, &mut report);
        triggers::check_source_cues(pack, store, &mut report);
        triggers::check_other_checks(pack, store, &mut report);
        triggers::check_standing_rules(store, &mut report);
        report
    });

    if let Err(problem) = memkit_store::chain_line(kit.env, kit.project) {
        report.add(Check::Profile, problem);
    }
    budget::check(kit, &mut report);
    sharing::check(kit, &mut report);
    installation::check(kit, programs, &mut report);
    learning::check(kit, &mut report);
    report.needs_yes = waiting_notes(kit, &catalog);
    report.start = StartCost::of(kit, briefing);
    Ok(report)
}

/// Brings the index into line with the notes, and stops importing it if it is past its budget.
pub fn fix(kit: &Kit, transaction: &mut Transaction) -> Result<()> {
    let pack = kit.pack()?;
    let catalog = transaction.entries(Wanted::Everything);
    let surveys = Store::with(kit.env, kit.project, Scope::Live, |store| {
        Survey::of_each(pack, store, &catalog)
    });
    transaction.describe("doctor --fix", "");
    for survey in surveys {
        survey.mend(transaction, &catalog)?;
    }
    budget::mend(kit, transaction)
}
