//! Work that nobody types: a subagent's task and an approved plan are ranked like a prompt, and a
//! subagent starts with the standing rules.

use memkit_agent::{Agent, Event, Task};
use memkit_store::Store;
use memkit_store::state::session::Session;

use super::prompt::budget;
use crate::answer::Answer;
use crate::delivery::Delivery;
use crate::loaded::Loaded;
use crate::ranked::{self, Text};

/// The subagent has no id yet, and none of its parent's context.
pub(crate) fn delegate(
    store: &Store,
    session: &Session,
    agent: &dyn Agent,
    event: &Event,
    task: &Task,
) -> Answer {
    let mut blank = Session::default();
    let loaded = Loaded::by(store, session, agent, event);
    for rule in store.standing_rules(|rule| !loaded.has(rule)).fitting {
        blank.context(None).mark_shown(&rule, None, 0);
    }

    let mut delivery = Delivery::new(loaded, &mut blank, None, budget(store, event));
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
    let loaded = Loaded::by(store, session, agent, event);
    let rules = store.standing_rules(|rule| !loaded.has(rule));
    let mut delivery = Delivery::new(loaded, session, Some(subagent), event.room);
    delivery.give_rules(rules);
    delivery.finish()
}

pub(crate) fn plan(
    store: &Store,
    session: &mut Session,
    agent: &dyn Agent,
    event: &Event,
    plan: &str,
) -> Answer {
    let mut delivery = Delivery::new(
        Loaded::by(store, session, agent, event),
        session,
        event.subagent.as_deref(),
        budget(store, event),
    );
    ranked::offer(store, &mut delivery, Text::of_plan(store, plan));
    delivery.finish()
}
