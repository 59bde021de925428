//! Whether the user has been told that an agent's passes keep failing. That is an empty file, so
//! that only one of several sessions tells them.

use std::fs::{self, File};

use memkit_agent::Agent;
use memkit_core::Env;
use memkit_pack::Project;

use super::{PassLock, Schedule};
use crate::folders;

/// The user hears of this many failures in a row.
const FAILURES: u32 = 3;

/// Whether the caller is to tell the user. That is so once, until a pass has succeeded again.
pub fn claim(env: &Env, project: &Project, agent: &dyn Agent) -> bool {
    let mark = folders::learning_folder(env, project).join(format!("told-failing-{}", agent.id()));
    if Schedule::load(env, project, agent).reading.failures < FAILURES {
        _ = fs::remove_file(mark);
        return false;
    }
    // A pass that is running counts as failed, and may yet succeed.
    let is_settled = || !PassLock::is_held(env);
    !mark.exists() && is_settled() && File::create_new(mark).is_ok()
}
