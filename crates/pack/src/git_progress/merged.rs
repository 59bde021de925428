//! Tells what has become of a branch, as far as this clone can know. This runs git.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::position::{self, Position};
use crate::commit_id::{CommitId, END_OF_OPTIONS};
use crate::git::Checkout;

/// A squash is recognised by this many of the branch's files, in this many commits to them.
const MAX_FILES: usize = 50;
const MAX_COMMITS: &str = "--max-count=200";
const PLAIN_DIFF: [&str; 6] =
    ["-U0", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "--no-prefix"];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fate {
    Merged,
    /// The main branch has all its changes in other commits, as after a squash or a rebase.
    Squashed,
    /// The main branch has all its commits, but it may never have had any of its own.
    Contained,
    /// It is gone, with no sign of a merge.
    Deleted,
    /// The main branch has moved, and git wasn't asked.
    MaybeMerged,
}

/// `None` if the branch goes on. `then` is where it stood, if that is known.
pub(super) fn fate(
    checkout: &Checkout,
    branch: &str,
    then: Option<&Position>,
    now: &Position,
) -> Option<Fate> {
    let tip = position::tip(checkout, branch);
    let unmerged = tip.is_none().then_some(Fate::Deleted);
    let tip = tip.or_else(|| last_tip(checkout, branch)).or(then.map(|then| then.commit.clone()));
    let (Some(tip), Some(main)) = (tip, &now.main) else { return unmerged };

    let has_tip = |commits: &[CommitId]| {
        let is_ancestor = |of| {
            checkout.try_run_git(&["merge-base", "--is-ancestor", END_OF_OPTIONS, tip.as_str(), of])
        };
        commits.iter().any(|commit| is_ancestor(commit.as_str()).is_some())
    };
    if has_tip(&main.tips) {
        return match then.and_then(|then| then.main.as_ref()) {
            Some(earlier) if has_tip(&earlier.tips) => unmerged,
            Some(_) => Some(Fate::Merged),
            None => Some(Fate::Contained),
        };
    }
    let is_squashed = main.tips.iter().any(|main| has_changes_of(checkout, main, &tip));
    if is_squashed { Some(Fate::Squashed) } else { unmerged }
}

/// The commit at which this working tree last left `branch`.
fn last_tip(checkout: &Checkout, branch: &str) -> Option<CommitId> {
    let moves = checkout.run_git(&["log", "--walk-reflogs", MAX_COMMITS, "--format=%H %gs"]);
    let leaving = format!(" checkout: moving from {branch} to ");
    let before = moves.iter().skip_while(|line| !line.contains(&leaving)).nth(1)?;
    CommitId::parse(before.split(' ').next()?)
}

/// Whether `main` has made each change that the branch at `tip` has made since they parted.
fn has_changes_of(checkout: &Checkout, main: &CommitId, tip: &CommitId) -> bool {
    let (own, others) = (format!("{main}...{tip}"), format!("{tip}..{main}"));
    let files = checkout.run_git(&[
        "diff",
        "--name-only",
        "--no-renames",
        "--no-relative",
        END_OF_OPTIONS,
        &own,
    ]);
    if files.is_empty() {
        return false;
    }
    let changes = |command: &[&str], range: &str| {
        let files: Vec<&str> = files.iter().take(MAX_FILES).map(String::as_str).collect();
        changed_lines(
            &checkout
                .run_git(&[command, &PLAIN_DIFF, &[END_OF_OPTIONS, range, "--"], &files].concat()),
        )
    };
    let in_main = changes(&["log", "--patch", "--format=", MAX_COMMITS], &others);
    if in_main.is_empty() {
        return false;
    }
    let in_branch = changes(&["diff"], &own);
    !in_branch.is_empty() && in_branch.is_subset(&in_main)
}

/// The lines that `patch` adds or removes, each after the name of its file.
fn changed_lines(patch: &[String]) -> HashSet<String> {
    let mut file = "";
    let mut changed = HashSet::new();
    for line in patch {
        if line.starts_with("diff --git ") {
            file = line;
        } else if line.starts_with(['+', '-']) || line.starts_with("Binary files ") {
            changed.insert(format!("{file}\n{line}"));
        }
    }
    changed
}
