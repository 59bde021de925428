//! Tells the user, once, what background passes have learned, or that they keep failing.

use memkit_agent::{Agent, Event, EventKind};
use memkit_core::{Entry, Env, Status, text};
use memkit_pack::Project;
use memkit_pack::catalog::{Catalog, Wanted};
use memkit_store::state::learning::{failure_notice, news};

use super::moments;
use crate::decide::Decision;

/// So many notes get a line each.
const MAX_NAMED: usize = 3;
const TITLE_UNITS: usize = 160;

/// The lines for the user. No other session gets them afterwards.
pub(crate) fn take(
    env: &Env,
    project: &Project,
    agent: &dyn Agent,
    event: &Event,
    decision: &Decision,
) -> Vec<String> {
    let is_for_user = matches!(event.kind, EventKind::Start(_) | EventKind::Prompt(_))
        && event.subagent.is_none()
        && project.config.learn == Some(true);
    if !is_for_user {
        return Vec::new();
    }
    let is_shown = || agent.shows_notices(env, event);

    let mut lines = Vec::new();
    if news::has_any(env, project) && is_shown() {
        lines = lines_for(project, &news::take(env, project));
    }
    if moments::is_moment(event, decision)
        && is_shown()
        && failure_notice::claim(env, project, agent)
    {
        let product = agent.product();
        lines
            .push(format!("can't learn: asking {product} keeps failing; `memkit doctor` says why"));
    }
    lines
}

fn lines_for(project: &Project, short_ids: &[String]) -> Vec<String> {
    let mut notes = Catalog::read(project.pack_or_default(), Wanted::Facts).entries;
    notes.retain(|note| note.is_learned() && short_ids.contains(&note.short_id()));
    notes.sort_by_key(|note| note.status != Status::NeedsYes);

    let mut lines: Vec<String> = notes.iter().take(MAX_NAMED).map(line).collect();
    let unnamed = notes.len() - lines.len();
    if unnamed > 0 {
        lines.push(format!("has news of {unnamed} more; `memkit review` shows them"));
    }
    lines
}

fn line(note: &Entry) -> String {
    let (rule, id) = (text::truncate(&note.title, TITLE_UNITS), note.short_id());
    match note.status {
        Status::NeedsYes => {
            // The description says what a yes does to a note that a person wrote.
            let effect =
                if note.summary.is_empty() { String::new() } else { format!("{}; ", note.summary) };
            let commands = format!("`memkit edit {id} --accept`, or `memkit forget {id}`");
            format!("needs your yes: {rule} ({effect}{commands})")
        }
        Status::Superseded => format!("retired: {rule}"),
        _ => format!("learned: {rule} (`memkit forget {id}` drops it)"),
    }
}
