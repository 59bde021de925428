//! Work that nobody types: a subagent's task and an approved plan are ranked like a prompt, and a
//! subagent starts with the standing rules.

use memkit_agent::{Agent, Event, Task};
use memkit_store::Store;
use memkit_store::state::session::Session;

use super::prompt::budget;
use crate::answer::Answer;
use crate::delivery::Delivery;
use crate::ranked::{self, Text};

/// The subagent has no id yet, and none of its parent's context.
pub(crate) fn delegate(store: &Store, agent: &dyn Agent, task: &Task) -> Answer {
    let mut blank = Session::default();
    for rule in store.standing_rules().fitting {
        blank.context(None).mark_shown(&rule, None, 0);
    }

    let mut delivery = Delivery::new(store, &mut blank, None, budget(store, agent));
    // Another copy of the hook may have added to the task already.
    if !crate::render::ends_in_envelope(&task.text) {
        ranked::offer(store, &mut delivery, Text::of_plan(store, &task.text));
    }
    delivery.finish()
}

pub(crate) fn start_subagent(
    store: &Store,
    session: &mut Session,
    agent: &dyn Agent,
    event: &Event,
) -> Answer {
    let Some(subagent) = event.subagent.as_deref() else { return Answer::default() };
    let mut delivery =
        Delivery::new(store, session, Some(subagent), agent.capabilities().context_units);
    delivery.give_rules(store.standing_rules());
    delivery.finish()
}

pub(crate) fn plan(
    store: &Store,
    session: &mut Session,
    agent: &dyn Agent,
    event: &Event,
    plan: &str,
) -> Answer {
    let mut delivery =
        Delivery::new(store, session, event.subagent.as_deref(), budget(store, agent));
    ranked::offer(store, &mut delivery, Text::of_plan(store, plan));
    delivery.finish()
}
