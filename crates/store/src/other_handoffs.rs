//! The handoffs that sessions have left on other branches, at the same time as this one or later.

use memkit_core::Env;
use memkit_pack::Project;
use memkit_pack::handoff::Handoff;

use crate::state::closes::{Close, Closes};

const MAX_OTHERS: usize = 2;
const MAX_AGE_DAYS: i64 = 7;

pub struct OtherHandoff {
    pub handoff: Handoff,
    pub close: Close,
    /// The project in the working tree that has it.
    pub project: Project,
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
    let others = recent.into_iter().filter_map(|close| still_there(env, project, close));
    others.take(MAX_OTHERS).collect()
}

/// What `close` wrote, unless that has been replaced, or its working tree is gone.
fn still_there(env: &Env, project: &Project, close: &Close) -> Option<OtherHandoff> {
    let branch = close.position.as_ref()?.branch.as_deref()?;
    let has_all = project.pack_or_default().has_private_diary() || close.root == project.root;
    let project = if has_all { project.clone() } else { Project::find(env, &close.root) };
    let handoff = Handoff::of_branch(project.pack()?, branch)?;
    let is_same = handoff.digest() == close.handoff;
    is_same.then(|| OtherHandoff { handoff, close: close.clone(), project })
}
