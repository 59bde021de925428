//! When a reminder is due.

use memkit_pack::{Part, Stamp};
use memkit_store::Store;
use memkit_store::state::session::Session;

use super::reminder::Reminder;
use super::wording;
use crate::exchange::Exchange;

/// This many files changed since the last diary entry call for a new one.
const MANY_FILES: usize = 8;
/// No more are counted, which keeps the session's state small.
const MAX_FILES: usize = 80;
/// Prompts between a reminder and the next.
const PAUSE: u32 = 4;
/// The pause when the user explicitly asks for a note.
const SHORT_PAUSE: u32 = 2;

/// Adds the reminder for this prompt, if one is due.
pub(crate) fn remind_if_due(exchange: &mut Exchange, prompt: &str) {
    let Exchange { store, session, reminders, .. } = exchange;
    let since = session.reminded_at.map_or(u32::MAX, |at| session.prompts.saturating_sub(at));
    if store.project.pack().is_none() || !store.project.config.remind || since < SHORT_PAUSE {
        return;
    }
    if !session.changed_files.is_empty() {
        forget_if_logged(store, session);
    }

    if wording::asks_for_note(prompt) {
        reminders.push(Reminder::SaveRequest);
    } else if since >= PAUSE && session.changed_files.len() >= MANY_FILES {
        reminders.push(Reminder::LogChanges(std::mem::take(&mut session.changed_files).len()));
    } else {
        return;
    }
    session.reminded_at = Some(session.prompts);
}

/// Counts a file that the agent is about to change, by a digest of its path.
pub(crate) fn count_change(exchange: &mut Exchange, file: u64) {
    let Exchange { store, session, .. } = exchange;
    forget_if_logged(store, session);
    if session.changed_files.len() < MAX_FILES {
        session.changed_files.insert(file);
    }
}

fn forget_if_logged(store: &Store, session: &mut Session) {
    let diary = store.project.pack_or_default().path(Part::Diary).metadata();
    let stamp = diary.map_or(0, |metadata| Stamp::of(&metadata).digest);
    if session.diary != stamp {
        session.diary = stamp;
        session.changed_files.clear();
    }
}
