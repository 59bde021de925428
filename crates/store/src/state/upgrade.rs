//! Moves the state that format version 2 kept by a project's path to where it follows the clone.

use memkit_core::Env;
use memkit_pack::Project;
use memkit_pack::transaction::{self, Journal};

use super::receipt::Receipt;
use crate::folders;

/// Never waits. Whatever isn't moved now is moved by the next writer.
pub fn upgrade_state(env: &Env, project: &Project) {
    let (Some(own), Some(older)) =
        (&project.own_folder, folders::older_journal_folder(env, project))
    else {
        return;
    };
    own.claim();
    let journal = Journal::of_project(project, folders::journal_folder(env, project));
    transaction::upgrade_journal(project.pack_or_default(), &journal, &Journal::in_folder(older));
    Receipt::load(env, project).save(env, project);
}
