//! The entries that only a branch copy is left of: their branch was deleted unmerged, or their
//! worktree was removed. `doctor` mentions them, and the review page asks whether to keep them.

use std::collections::BTreeMap;

use memkit_core::Entry;
use memkit_pack::branch_copies::Home;

/// Those among `entries`, by where they were saved: `on the branch fix`.
pub(crate) fn by_origin(entries: &[Entry]) -> BTreeMap<String, Vec<&Entry>> {
    let mut strays: BTreeMap<String, Vec<&Entry>> = BTreeMap::new();
    for entry in entries.iter().filter(|entry| !entry.is_obsolete()) {
        let origin = match Home::of(entry).filter(|home| home.is_gone).map(|home| home.branch) {
            Some(Some(branch)) => format!("on the branch {branch}"),
            Some(None) => "outside any branch".to_owned(),
            None => continue,
        };
        strays.entry(origin).or_default().push(entry);
    }
    strays
}
