//! The handoff in a repository's commits. All of this runs git.

use std::path::PathBuf;

use memkit_core::paths;

use crate::git::Checkout;
use crate::git_history::CommittedFiles;
use crate::git_progress::{Earlier, Position};
use crate::handoff::Handoff;
use crate::layout::Part;
use crate::pack::Pack;

/// The handoff that `branch` has committed. It is named as `git show` takes it.
pub fn of_branch(pack: &Pack, checkout: &Checkout, branch: &str) -> Option<Handoff> {
    let file = file(pack, checkout)?;
    let content = CommittedFiles::of(checkout).read(&format!("refs/heads/{branch}"), &file)?;
    let mut handoff = Handoff::in_text(pack, &content);
    handoff.shown = format!("{branch}:{file}");
    handoff.path = PathBuf::from(&handoff.shown);
    Some(handoff)
}

/// Whether the first commit of the handoff since `earlier` has nothing but memory in it.
pub fn has_own_commit(pack: &Pack, checkout: &Checkout, earlier: &Earlier, now: &Position) -> bool {
    let Some(file) = file(pack, checkout) else { return false };
    let start = match &earlier.position {
        Some(then) => format!("^{}", then.commit),
        None => format!("--since={}", earlier.time),
    };
    let log = ["log", "--no-show-signature", "--no-follow", "--no-renames", "--no-relative"];
    // No file has the name that stands for each commit here.
    let files = ["--full-diff", "--name-only", "--format=format:/"];
    let lines =
        checkout.run_git(&[&log[..], &files, &[&start, now.commit.as_str(), "--", &file]].concat());
    let oldest = lines.rsplit(|line| line == "/").next().unwrap_or_default();
    let mut files = oldest.iter().filter(|line| !line.is_empty());
    let is_memory = |path: PathBuf| pack.holds(&path) || path.starts_with(pack.archive());
    oldest.contains(&file) && files.all(|file| is_memory(checkout.top.join(file)))
}

/// The handoff's path from the top of the working tree, if it is in there.
fn file(pack: &Pack, checkout: &Checkout) -> Option<String> {
    let path = pack.path(Part::Handoff);
    let in_tree = path.strip_prefix(&checkout.top).ok()?;
    (!pack.has_private_diary()).then(|| paths::slashed(in_tree))
}
