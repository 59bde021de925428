//! Makes the copies agree with a change that memkit has written.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use memkit_core::{Kind, SourceId};

use super::contents::{Holding, Original};
use super::folder::{BranchCopy, Record, Replaced, Whereabouts};
use super::reflog::Bookmark;
use super::visible;
use crate::commit_id::CommitId;
use crate::format::Format;
use crate::git::Checkout;
use crate::git_history::MAIN_NAMES;
use crate::pack::Pack;
use crate::project::Project;
use crate::source::Source;
use crate::transaction::Change;

/// A change that adds more entries than this moves a whole collection, and saves nothing new.
const MAX_NEW_COPIES: usize = 200;
/// A copy of this age goes, once the main branch has its entry.
const RETIRING_AGE: Duration = Duration::from_hours(90 * 24);

/// What a change does to the entries of the shared pack.
struct Effects<'a> {
    /// The copies that there are, by the file of their entries.
    copies: HashMap<String, Vec<BranchCopy>>,
    /// The entries that are in force now, and weren't before, each with its file.
    added: Vec<(&'a str, Original)>,
    replaced: Vec<Replaced>,
    /// Whether an entry with no copy has left its file.
    has_lost_uncopied: bool,
}

/// `project` must have been read after the `changes` were written.
pub fn follow_changes(project: &Project, changes: &[Change]) {
    let Some((folder, checkout)) = project.branch_copy_folder() else { return };
    let pack = project.pack_or_default();
    let source = Source::of_pack(SourceId::Project, pack);
    let paths: HashSet<PathBuf> = changes.iter().map(|it| project.root.join(&it.name)).collect();

    let mut copies = BranchCopy::all_in(&folder);
    retire_old_copies(&mut copies, &folder, pack, &checkout);
    // A copy that the change has itself written, as an undo may, is as it should be.
    copies.retain(|copy| !paths.contains(&copy.path));
    let mut effects = Effects::with(copies);
    for change in changes {
        if let Some(holding) = holding_of(&source, pack, &project.root.join(&change.name)) {
            effects.add(holding, change);
        }
    }

    // An older entry has a new name or new words. Other branches have their own version of it.
    let archive = pack.archive();
    let is_revision = effects.has_lost_uncopied && !paths.iter().any(|it| it.starts_with(&archive));
    if is_revision || !(1..=MAX_NEW_COPIES).contains(&effects.added.len()) {
        return;
    }
    let Some(record) = record_of_new(&checkout) else { return };
    let record = Record { replaces: effects.replaced, ..record };
    // An undo must find a path that this change has emptied still empty.
    let is_free = |path: &Path| !path.exists() && !paths.contains(path);
    for (origin, Original { item, list, text }) in effects.added {
        let copy = BranchCopy::new(&folder, origin, item, is_free);
        copy.save(&text.unwrap_or_default(), &Record { list, ..record.clone() });
    }
}

/// Each copy costs the hook a `stat`, and by this age the branches in use have the entry.
fn retire_old_copies(
    copies: &mut Vec<BranchCopy>,
    folder: &Path,
    pack: &Pack,
    checkout: &Checkout,
) {
    if !checkout.named_branch().is_some_and(|branch| MAIN_NAMES.contains(&branch.as_str())) {
        return;
    }
    let age = |copy: &BranchCopy| copy.path.metadata().ok()?.modified().ok()?.elapsed().ok();
    let lacking = LazyCell::new(|| {
        HashSet::<PathBuf>::from_iter(
            visible::lacking(folder, pack).into_iter().map(|it| it.0.path),
        )
    });
    let is_retired = |copy: &mut BranchCopy| {
        age(copy).is_some_and(|age| age > RETIRING_AGE) && !lacking.contains(&copy.path)
    };
    for copy in copies.extract_if(.., is_retired) {
        copy.remove();
    }
}

fn holding_of(source: &Source, pack: &Pack, path: &Path) -> Option<Holding> {
    match source.format_of(path)? {
        Format::Note => Some(Holding::Whole(Format::Note)),
        format @ Format::List(_) if pack.is_item_file(path) => Some(Holding::Whole(format)),
        format @ (Format::List(_) | Format::Seed) => Some(Holding::Items(format)),
        _ => None,
    }
}

impl<'a> Effects<'a> {
    fn with(all: Vec<BranchCopy>) -> Self {
        let mut copies: HashMap<String, Vec<BranchCopy>> = HashMap::new();
        for copy in all {
            copies.entry(copy.origin.clone()).or_default().push(copy);
        }
        Self { copies, added: Vec::new(), replaced: Vec::new(), has_lost_uncopied: false }
    }

    /// Updates or removes the copies of one file's entries, and gathers those that need a new one.
    fn add(&mut self, holding: Holding, change: &'a Change) {
        let read = |text: &Option<String>| {
            let mut originals = text.as_ref().map(|it| holding.originals(it)).unwrap_or_default();
            // Of two with one text, the map keeps the last.
            originals.sort_by_key(|original| original.text.is_some());
            originals.into_iter().map(|original| (original.item, original)).collect()
        };
        let before: HashMap<Option<u64>, Original> = read(&change.before);
        let after: HashMap<Option<u64>, Original> = read(&change.after);
        let copies = self.copies.remove(&change.name).unwrap_or_default();

        for (&item, old) in before.iter().filter(|(_, old)| old.text.is_some()) {
            let new = after.get(&item);
            let text = new.and_then(|new| new.text.as_ref());
            if text == old.text.as_ref() {
                continue;
            }
            if new.is_some() && text.is_none() && old.list != Some(Kind::Waiting) {
                self.replaced.push(Replaced::new(&change.name, item));
            }
            let mut own = copies.iter().filter(|copy| copy.item == item).peekable();
            self.has_lost_uncopied |= new.is_none() && own.peek().is_none();
            for copy in own {
                match text {
                    Some(text) => copy.save_text(text),
                    None => copy.remove(),
                }
            }
        }
        for (item, new) in after {
            if new.text.is_some() && before.get(&item).is_none_or(|old| old.text.is_none()) {
                self.added.push((&change.name, new));
            }
        }
    }
}

/// The record for an entry that has just been saved. Before the first commit there is no other
/// branch, and so no need of one.
fn record_of_new(checkout: &Checkout) -> Option<Record> {
    let head = checkout.run_git(&["rev-parse", "--verify", "-q", "HEAD"]).pop()?;
    Some(Record {
        branch: checkout.branch(),
        whereabouts: Whereabouts::Uncommitted(Bookmark::now_in(checkout)),
        saved_at: CommitId::parse(&head),
        ..Record::default()
    })
}
