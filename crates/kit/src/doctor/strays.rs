//! Entries whose branch or worktree is gone. That is no finding: they still hold.

use memkit_core::text;
use memkit_store::Store;

use super::report::Report;
use crate::kit::Kit;
use crate::reports::strays;

pub(super) fn remark(kit: &Kit, store: &Store, report: &mut Report) {
    if kit.project.branch_copies().is_none() {
        return;
    }
    for (origin, entries) in strays::by_origin(&store.entries(None)) {
        report.remarks.push(format!(
            "only this clone has {} saved {origin} and never merged. `memkit review` lists them; \
            `memkit edit ID --shared` keeps one, and `memkit forget ID` drops it.",
            text::count(entries.len(), "entry")
        ));
    }
}
