//! Asks that notes say when they apply: once for a whole project, and as the agent writes one.

use memkit_agent::{Action, Event, ToolResult};
use memkit_core::{paths, text};
use memkit_pack::format::{self, Format};
use memkit_pack::source::Keeper;
use memkit_store::Store;
use memkit_store::state::session::Session;
use memkit_store::state::tending;

use crate::render;

/// The line for a briefing, unless an earlier one had it.
pub(crate) fn suggestion(store: &Store, event: &Event) -> Option<String> {
    let project = store.project;
    let is_wanted = event.session.is_some() && project.pack().is_some() && project.config.remind;
    if !is_wanted || tending::was_suggested(store.env, &project.root) {
        return None;
    }
    let notes = untended_notes(store)?;
    Some(format!(
        "Reminder from memkit: {notes}. Offer the user to run the memkit-tend-memory skill."
    ))
}

/// Says how many notes have no cue or trigger, if any has none.
pub fn untended_notes(store: &Store) -> Option<String> {
    let count = store.untended();
    let what = match count {
        0 => return None,
        1 => "doesn't say when it applies",
        _ => "don't say when they apply",
    };
    Some(format!("{} {what}, and will often be missed", text::count(count, "note")))
}

/// The line for a call that has written a whole note, if the note doesn't say.
pub(crate) fn request(
    store: &Store,
    session: &mut Session,
    event: &Event,
    result: &ToolResult,
) -> Option<String> {
    let [Action::Change { path, edit }] = &result.call.actions[..] else { return None };
    if edit.content.is_none() || result.is_failure || !store.project.config.remind {
        return None;
    }
    let is_readme = path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("readme"));
    let real = paths::real(&event.folder.join(path)).filter(|_| !is_readme)?;
    let file = store.files().iter().find(|file| {
        file.format == Format::Note
            && file.has_name_of(&real)
            && paths::real(&file.path()).as_ref() == Some(&real)
    })?;

    let shown = file.shown();
    let note = format::parse(Format::Note, &shown, &file.text_or_empty()).items.pop()?.entry;
    let context = session.context(event.subagent.as_deref());
    if file.keeper() == Keeper::User
        || note.says_when()
        || note.is_over()
        || context.was_briefed(&shown)
    {
        return None;
    }
    context.mark_briefed(&shown);

    let memkit =
        if file.source() == memkit_core::SourceId::Global { "memkit --global" } else { "memkit" };
    let id = shlex::try_quote(&shown).ok()?;
    Some(render::safe(&text::one_line(&format!(
        "Reminder from memkit: this note doesn't say when it applies. Run `{memkit} cue {id} \
        CUE…` with five cues (what the user might type when it matters), and --command, --path or \
        --always where they fit."
    ))))
}
