//! Items that were purged and are in the files again, as a union merge leaves them.

use memkit_core::{Entry, Problem, disk, limits};
use memkit_pack::catalog::Catalog;
use memkit_pack::transaction::Operation;

use super::report::{Check, Report};
use crate::kit::Kit;

pub(super) fn check(kit: &Kit, catalog: &Catalog, report: &mut Report) {
    let journal = kit.journal();
    let purged = journal.purged();
    if purged.is_empty() {
        return;
    }
    let operations = journal.operations();
    for entry in catalog.entries.iter().filter(|entry| !entry.id.is_whole_file()) {
        if purged.contains(&entry.lasting_digest()) && !is_added_anew(entry, catalog, &operations) {
            let message =
                "was purged, but a merge has brought it back, or this branch never lost it";
            let remedy = "purge it again; if it is meant anew, make its words differ";
            report.add(Check::Merged, Problem::at(&entry.id, message, remedy));
        }
    }
}

/// The purge erased every operation that had the item, so one that has it now came later.
fn is_added_anew(entry: &Entry, catalog: &Catalog, operations: &[Operation]) -> bool {
    let text = disk::read(&catalog.file_of(entry).path, "", limits::LIST_BYTES).unwrap_or_default();
    let own = (1..).zip(text.lines()).filter(|&(number, _)| entry.id.extent.contains(number));
    let lines: Vec<&str> = own.map(|(_, line)| line).collect();
    operations.iter().any(|operation| operation.has_added(&lines))
}
