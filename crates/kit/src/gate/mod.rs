//! The rules that every change must pass. `Kit::run` is the only way to a plan, and it applies
//! them, so an operation has nothing to remember. They judge the files as they would be written.
//! An `undo` writes no text of its own: it puts back the bytes that were there, and is the user's.

mod branch_copies;
mod consent;
mod guards;
mod personal;

use anyhow::{Result, ensure};
use memkit_core::{Env, fail};
use memkit_pack::Project;
use memkit_pack::transaction::Transaction;

pub(crate) use self::guards::other_sources;

/// Who makes a change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Actor {
    User,
    /// An agent, or anybody who runs what an agent may run unasked.
    Agent,
}

/// Fails if the settings can't be read, since nothing then says where an entry belongs.
pub(crate) fn check_settings(project: &Project) -> Result<()> {
    match project.config.broken.first() {
        Some(broken) => fail!("nothing was written, since {}", broken.problem),
        None => Ok(()),
    }
}

/// Fails if the changes of `transaction` may not be written.
pub(crate) fn check_changes(
    env: &Env,
    project: &Project,
    actor: Actor,
    transaction: &Transaction,
) -> Result<()> {
    branch_copies::check_untouched(project, transaction)?;
    if actor == Actor::Agent {
        ensure!(!transaction.is_undo(), "only the user can undo a change");
        consent::check_untouched(env, transaction)?;
        guards::check_none_weakened(env, project, transaction)?;
    }
    personal::check_none_shared(env, project, transaction)
}
