//! Which copies a working tree reads. This runs at every event of the hook, so it starts no git.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use memkit_core::paths;

use super::folder::{BranchCopy, Record, Whereabouts};
use crate::format::Format;
use crate::git::Checkout;
use crate::pack::{ITEMS, Pack};

/// The files of the copies in `folder` whose entries `pack` lacks, and has not had deleted.
pub(crate) fn files(folder: &Path, pack: &Pack, checkout: &Checkout) -> Vec<(PathBuf, Format)> {
    let branch = LazyCell::new(|| checkout.named_branch().filter(|_| !checkout.is_rebasing()));
    let mut copies = lacking(folder, pack);
    copies.sort_by(|(one, _), (other, _)| one.path.cmp(&other.path));

    let (mut files, mut items) = (Vec::new(), HashSet::new());
    for (copy, record) in copies {
        // Two branches may have added the very same item.
        if !is_deleted(&record, checkout, branch.as_deref())
            && copy.item.is_none_or(|digest| items.insert(digest))
        {
            files.push((copy.path, record.format()));
        }
    }
    files
}

/// The copies in `folder` whose entries `pack` has in no form: not done, superseded or archived.
pub(super) fn lacking(folder: &Path, pack: &Pack) -> Vec<(BranchCopy, Record)> {
    let root = &pack.site().root;
    let mut lists: HashMap<String, Vec<u64>> = HashMap::new();
    let mut has = |copy: &BranchCopy| match copy.item {
        None => paths::is_present(&root.join(&copy.origin)) || is_archived(pack, &copy.origin),
        Some(digest) => {
            let read = || {
                let content = pack.site().text_or_empty(&root.join(&copy.origin));
                copy.holding(pack, &copy.record()).digests(&content)
            };
            lists.entry(copy.origin.clone()).or_insert_with(read).contains(&digest)
        }
    };
    let lacking = BranchCopy::all_in(folder).into_iter().filter(|copy| !has(copy));
    let with_record = |copy: BranchCopy| {
        let record = copy.record();
        (copy, record)
    };
    lacking.map(with_record).collect()
}

fn is_archived(pack: &Pack, origin: &str) -> bool {
    let folder = if pack.is_item_file(&pack.site().root.join(origin)) { ITEMS } else { "" };
    pack.archive().join(folder).join(paths::file_name(origin)).exists()
}

/// Whether an entry that this working tree lacks ought to be in it, and so was deleted by hand.
fn is_deleted(record: &Record, checkout: &Checkout, branch: Option<&str>) -> bool {
    if record.dropped_on.iter().any(|name| Some(name.as_str()) == branch) {
        return true;
    }
    match &record.whereabouts {
        Whereabouts::Uncommitted(bookmark) => {
            let trail = bookmark.trail(checkout, record.branch.as_deref().unwrap_or(""));
            trail.is_some_and(|trail| trail.branch == branch.unwrap_or(""))
        }
        Whereabouts::Committed => branch.is_some() && record.branch.as_deref() == branch,
        Whereabouts::BeingDeleted => true,
        Whereabouts::Stray => false,
    }
}
