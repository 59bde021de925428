//! The handoffs that sessions have left on other branches, at the same time as this one or later.

use std::collections::HashSet;

use memkit_core::{Env, text};
use memkit_pack::format::handoff;
use memkit_pack::git_progress::Position;
use memkit_pack::handoff::Handoff;
use memkit_pack::{Project, handoff_in_git};

use crate::state::closes::{Close, Closes};

const MAX_OTHERS: usize = 2;
const MAX_AGE_DAYS: i64 = 7;
const LINE_UNITS: usize = 700;

pub struct OtherHandoff {
    pub handoff: Handoff,
    pub close: Close,
    /// The project in the working tree that has it, or this one if only a commit does.
    pub project: Project,
}

impl OtherHandoff {
    /// Such as `fix, 2027-01-05 10:00: Fixed it. Next: Push it.`
    pub fn in_one_line(&self) -> String {
        let words = text::truncate(&handoff::in_one_line(&self.handoff.masked()), LINE_UNITS);
        let time = self.close.time.format("%Y-%m-%d %H:%M");
        format!("{}, {time}: {words}", self.close.branch().unwrap_or(""))
    }
}

/// The latest first. `own` is the handoff that a session here starts from.
pub fn other_handoffs(
    env: &Env,
    project: &Project,
    closes: &Closes,
    own: Option<&Handoff>,
) -> Vec<OtherHandoff> {
    let own_close = own.and_then(|own| closes.of(own));
    let since = match own_close {
        Some(close) => Some(close.started.unwrap_or(close.time)),
        None => own.filter(|own| !own.is_blank()).and_then(Handoff::written_at),
    };
    let mut recent: Vec<&Close> = closes.0.iter().rev().collect();
    recent.retain(|close| {
        Some(close.time) > since
            && (env.now - close.time).num_days() < MAX_AGE_DAYS
            && own_close.is_none_or(|own| !own.takes_in(close))
    });
    // Git is asked only about the latest close of each branch.
    let mut branches = HashSet::new();
    let others = recent.into_iter().filter_map(|close| {
        let is_latest = branches.insert(close.branch());
        in_working_tree(env, project, close)
            .or_else(|| is_latest.then(|| committed(project, close))?)
    });
    others.take(MAX_OTHERS).collect()
}

/// What `close` wrote, unless that has been replaced, or its working tree is gone.
fn in_working_tree(env: &Env, project: &Project, close: &Close) -> Option<OtherHandoff> {
    let branch = close.branch()?;
    let has_all = project.pack_or_default().has_private_diary() || close.root == project.root;
    let project = if has_all { project.clone() } else { Project::find(env, &close.root) };
    let handoff = Handoff::of_branch(project.pack()?, branch)?;
    let is_same = handoff.digest() == close.handoff;
    is_same.then(|| OtherHandoff { handoff, close: close.clone(), project })
}

/// What `close` wrote, if it is the handoff in the last commit of its branch.
fn committed(project: &Project, close: &Close) -> Option<OtherHandoff> {
    let (pack, checkout) = (project.pack()?, project.checkout.as_ref()?);
    let branch = close.branch()?;
    if Position::of(checkout)?.branch.as_deref() == Some(branch) {
        return None;
    }
    let handoff = handoff_in_git::of_branch(pack, checkout, branch)?;
    let is_same = handoff.digest() == close.handoff;
    is_same.then(|| OtherHandoff { handoff, close: close.clone(), project: project.clone() })
}
