//! Asks git where the entry of each copy is now: merged, changed by hand, deleted, or nowhere.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use memkit_core::{disk, hash_fields, limits, paths};

use super::contents::{Holding, Original};
use super::folder::{BranchCopy, Record, Whereabouts};
use super::reflog::{Bookmark, Trail};
use super::visible;
use crate::commit_id::END_OF_OPTIONS;
use crate::git::Checkout;
use crate::git_history::{Branch, Branches, CommittedFiles};
use crate::pack::Pack;
use crate::project::Project;
use crate::stamp::Stamp;

/// An entry that a branch has dropped is looked for in this many of its versions of the file.
const MAX_VERSIONS: usize = 200;

/// What the copies of one project are looked up in.
struct Repository<'a> {
    checkout: &'a Checkout,
    pack: &'a Pack,
    /// The project's root, from the top of a working tree.
    inside: &'a Path,
    branches: Branches,
    files: CommittedFiles,
    /// Each working tree, with the branch that it has checked out.
    trees: Vec<(Checkout, Option<String>)>,
}

/// One copy's entry, as it is looked for.
struct Sought<'a> {
    /// Its file, from the top of a working tree.
    file: PathBuf,
    holding: Holding,
    item: Option<u64>,
    record: &'a Record,
}

/// Where an entry is, if it still holds.
struct Found {
    branch: Option<String>,
    whereabouts: Whereabouts,
    /// Its text now. `None` leaves the copy as it is.
    text: Option<String>,
}

/// Updates the copies whose entries this working tree lacks. With none, no git is started. What
/// isn't done within `time_limit` is left for the next time.
pub fn look_up_in_git(project: &Project, time_limit: Duration) {
    let Some((folder, checkout)) = project.branch_copy_folder() else { return };
    let pack = project.pack_or_default();
    let lacking = visible::lacking(&folder, pack);
    let (started, inside) = (Instant::now(), project.root.strip_prefix(&checkout.top));
    let (false, Ok(inside)) = (lacking.is_empty(), inside) else { return };
    let Some(mut repository) = Repository::open(&checkout, pack, inside) else { return };

    for (copy, record) in lacking.iter().take_while(|_| started.elapsed() < time_limit) {
        repository.update(copy, record);
    }
}

impl<'a> Repository<'a> {
    fn open(checkout: &'a Checkout, pack: &'a Pack, inside: &'a Path) -> Option<Self> {
        let tops = checkout.worktrees().into_iter().filter(|top| top.join(".git").exists());
        let trees = tops.map(|top| checkout.in_tree(top)).map(|tree| {
            let branch = tree.branch().filter(|_| !tree.is_rebasing());
            (tree, branch)
        });
        let (branches, files) = (Branches::of(checkout)?, CommittedFiles::of(checkout));
        Some(Self { checkout, pack, inside, branches, files, trees: trees.collect() })
    }

    fn update(&mut self, copy: &BranchCopy, record: &Record) {
        let file = self.inside.join(&copy.origin);
        let stamp =
            |tree: &Checkout| Some(Stamp::of(&tree.top.join(&file).metadata().ok()?).digest);
        let trees: Vec<_> = self.trees.iter().map(|(tree, branch)| (branch, stamp(tree))).collect();
        let looked_at = hash_fields((&self.branches, trees));
        if record.looked_at == looked_at {
            return;
        }

        let holding = copy.holding(self.pack, record);
        let sought = Sought { file, holding, item: copy.item, record };
        let (found, dropped_on) = (self.find(&sought), self.dropped_on(&sought));
        // If git has failed, what it didn't show may still be there.
        if self.files.has_failed() {
            return;
        }
        let Some(Found { branch, whereabouts, text }) = found else { return copy.remove() };
        copy.save_record(&Record { branch, whereabouts, dropped_on, looked_at, ..record.clone() });
        if let Some(text) = text {
            copy.save_text(&text);
        }
    }

    /// `None` if the entry is done, superseded or deleted.
    fn find(&mut self, sought: &Sought) -> Option<Found> {
        let trail = self.trail(sought.record);
        let expected = trail.as_ref().map(|trail| trail.branch.clone());
        let own = expected.as_ref().or(sought.record.branch.as_ref());
        let own = own.and_then(|name| self.branches.named(name)).cloned();
        // The main branch has the last word, then the entry's own, and then the latest.
        for branch in self.branches.main().cloned().into_iter().chain(own.clone()) {
            match self.committed(&branch.commit, sought) {
                Some(original) => return self.on_branch(&branch, original, sought),
                None if self.has_dropped(&branch, sought) => return None,
                None => {}
            }
        }
        let remote = self.branches.remote_main().cloned();
        for branch in self.branches.local.clone().into_iter().chain(remote) {
            if let Some(original) = self.committed(&branch.commit, sought) {
                return self.on_branch(&branch, original, sought);
            }
        }
        for (tree, branch) in &self.trees {
            if let Some(original) = on_disk(tree, sought) {
                let whereabouts = Whereabouts::Uncommitted(Bookmark::now_in(tree));
                return Some(Found {
                    branch: branch.clone(),
                    whereabouts,
                    text: Some(original.text?),
                });
            }
        }

        let is_deleted = trail.is_some_and(|trail| !trail.has_returned) && own.is_some()
            || sought.record.whereabouts == Whereabouts::BeingDeleted;
        let branch = expected.or_else(|| sought.record.branch.clone());
        (!is_deleted).then_some(Found { branch, whereabouts: Whereabouts::Stray, text: None })
    }

    /// Where an uncommitted entry has gone, if its working tree is still there.
    fn trail(&self, record: &Record) -> Option<Trail> {
        let Whereabouts::Uncommitted(bookmark) = &record.whereabouts else { return None };
        self.trees.iter().find_map(|(tree, _)| bookmark.trail(tree, record.branch.as_ref()?))
    }

    /// The branches that are checked out, have had the entry, and lack it in their working trees.
    fn dropped_on(&mut self, sought: &Sought) -> Vec<String> {
        let lacking = self.trees.iter().filter(|(tree, _)| on_disk(tree, sought).is_none());
        let names = lacking.filter_map(|(_, name)| name.as_ref()).chain(&sought.record.dropped_on);
        let mut branches: Vec<Branch> =
            names.filter_map(|name| self.branches.named(name).cloned()).collect();
        branches.retain(|branch| {
            self.committed(&branch.commit, sought).is_some() || self.has_dropped(branch, sought)
        });
        Vec::from_iter(BTreeSet::from_iter(branches.into_iter().map(|branch| branch.name)))
    }

    /// Where the branch is checked out, the working tree has the latest word.
    fn on_branch(&self, branch: &Branch, committed: Original, sought: &Sought) -> Option<Found> {
        let tree = self.trees.iter().find(|(_, name)| name.as_ref() == Some(&branch.name));
        let committed = committed.text?;
        let text = match tree {
            Some((tree, _)) => on_disk(tree, sought).and_then(|original| original.text),
            None => Some(committed),
        };
        let whereabouts =
            if text.is_some() { Whereabouts::Committed } else { Whereabouts::BeingDeleted };
        let text = Some(text.unwrap_or_default());
        Some(Found { branch: Some(branch.name.clone()), whereabouts, text })
    }

    fn committed(&mut self, commit: &str, sought: &Sought) -> Option<Original> {
        let content = self.files.read(commit, &paths::slashed(&sought.file))?;
        sought.holding.find(&content, sought.item)
    }

    /// Whether `branch`, which lacks the entry, has had it since it was saved.
    fn has_dropped(&mut self, branch: &Branch, sought: &Sought) -> bool {
        let Some(saved_at) =
            sought.record.saved_at.as_ref().filter(|at| at.as_str() != branch.commit)
        else {
            return false;
        };
        let (range, file) =
            (format!("{saved_at}..{}", branch.commit), paths::slashed(&sought.file));
        let limit = format!("--max-count={MAX_VERSIONS}");
        let commits = self.checkout.run_git(&[
            "rev-list",
            "--full-history",
            &limit,
            END_OF_OPTIONS,
            &range,
            "--",
            &file,
        ]);
        commits.iter().any(|commit| self.committed(commit, sought).is_some())
    }
}

fn on_disk(tree: &Checkout, sought: &Sought) -> Option<Original> {
    // A link could lead out of the repository.
    let path = tree.top.join(&sought.file);
    paths::real(&path).filter(|real| real.starts_with(&tree.top))?;
    let content = disk::read(&path, "", limits::LIST_BYTES).ok()?;
    sought.holding.find(&content, sought.item)
}
