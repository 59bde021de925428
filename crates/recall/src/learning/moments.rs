//! The moments at which a background pass starts, if one is due: a session's start, its end, and
//! every so many of its prompts.

use memkit_agent::{Agent, Event, EventKind};
use memkit_core::Env;
use memkit_pack::Project;
use memkit_store::state::learning;
use memkit_store::state::session::SessionFile;

use crate::decide::{Decision, record_event};

const PROMPTS_BETWEEN_PASSES: u32 = 15;

/// Whether the event that led to `decision` starts a pass.
pub(crate) fn is_due(
    env: &Env,
    project: &Project,
    agent: &dyn Agent,
    event: &Event,
    decision: &Decision,
) -> bool {
    is_moment(event, decision) && learning::is_due(env, project, agent)
}

/// Whether the end of a session starts a pass. Nothing else is done then, so there is no decision.
pub(crate) fn is_due_at_end(
    env: &Env,
    project: &Project,
    agent: &dyn Agent,
    event: &Event,
) -> bool {
    if event.subagent.is_some() || !learning::is_due(env, project, agent) {
        return false;
    }
    let file = SessionFile::lock(env, event.session.as_deref());
    let mut session = file.session.clone();
    let is_repeat = record_event(&mut session, event, env.now.and_utc().timestamp());
    file.save(&session);
    !is_repeat
}

pub(super) fn is_moment(event: &Event, decision: &Decision) -> bool {
    let is_turn = match event.kind {
        EventKind::Start(_) => true,
        EventKind::Prompt(_) => decision.session.prompts.is_multiple_of(PROMPTS_BETWEEN_PASSES),
        _ => false,
    };
    is_turn && !decision.is_repeat && event.subagent.is_none()
}
