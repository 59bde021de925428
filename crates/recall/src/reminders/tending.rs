//! Asks that notes say when they apply: once for a whole project, and as the agent writes one.

use memkit_agent::{Action, Agent, ToolResult};
use memkit_core::{SourceId, paths, text};
use memkit_pack::format::{self, Format};
use memkit_pack::source::Maintainer;
use memkit_store::Store;
use memkit_store::state::{TENDING_SUGGESTED, learning};

use super::reminder::Reminder;
use crate::exchange::Exchange;

/// Has a briefing offer to tend the notes, unless an earlier one did.
pub(crate) fn suggest(exchange: &mut Exchange) {
    let Exchange { store, agent, event, .. } = *exchange;
    let project = store.project;
    let is_wanted = event.session.is_some() && project.pack().is_some() && project.config.remind;
    if is_wanted && !TENDING_SUGGESTED.path(store.env, &project.root).exists() {
        exchange.reminders.extend(untended_notes(store, agent).map(Reminder::TendNotes));
    }
}

/// Says how many notes have no cue or trigger, if any has none and no pass is going to tend them.
pub fn untended_notes(store: &Store, agent: &dyn Agent) -> Option<String> {
    if learning::is_allowed_in_background(store.env, store.project, agent) {
        return None;
    }
    let count = store.untended();
    let what = match count {
        0 => return None,
        1 => "doesn't say when it applies",
        _ => "don't say when they apply",
    };
    Some(format!("{} {what}, and will often be missed", text::count(count, "note")))
}

/// Asks for cues, if the call has written a whole note that doesn't say when it applies.
pub(crate) fn ask_for_cues(exchange: &mut Exchange, result: &ToolResult) {
    let reminder = cue_command(exchange, result).map(Reminder::AddCues);
    exchange.reminders.extend(reminder);
}

fn cue_command(exchange: &mut Exchange, result: &ToolResult) -> Option<String> {
    let Exchange { store, event, .. } = *exchange;
    let [Action::Change { path, edit }] = &result.call.actions[..] else { return None };
    let is_readme = path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("readme"));
    if edit.content.is_none() || result.is_failure || is_readme || !store.project.config.remind {
        return None;
    }
    let real = paths::real(&event.folder.join(path))?;
    let file = store.files().iter().find(|file| {
        file.format == Format::Note
            && file.has_name_of(&real)
            && paths::real(&file.path()).as_ref() == Some(&real)
    })?;

    let shown = file.shown();
    let note = format::parse(Format::Note, &shown, &file.text_or_empty()).items.pop()?.entry;
    let context = exchange.context();
    if file.maintainer() == Maintainer::User
        || note.has_cues_or_triggers()
        || note.is_obsolete()
        || context.was_briefed(&shown)
    {
        return None;
    }
    context.mark_briefed(&shown);

    let memkit = if file.source() == SourceId::Global { "memkit --global" } else { "memkit" };
    Some(format!("{memkit} cue {}", shlex::try_quote(&shown).ok()?))
}
