//! When a reminder is due.

use memkit_pack::Part;
use memkit_pack::Stamp;
use memkit_store::Store;
use memkit_store::state::session::Session;

use super::wording::{self, Intent};

/// This many files changed since the last diary entry call for a new one.
const MANY_FILES: usize = 8;
/// No more are counted, which keeps the session's state small.
const MOST_FILES: usize = 80;
/// Prompts between a reminder and the next.
const PAUSE: u32 = 4;
/// The same, where the user asks for a note in so many words.
const SHORT_PAUSE: u32 = 2;

/// The reminder for this prompt, if one is due.
pub(crate) fn due(store: &Store, session: &mut Session, prompt: &str) -> Option<String> {
    let since = session.reminded_at.map_or(u32::MAX, |at| session.prompts.saturating_sub(at));
    if store.project.pack().is_none() || !store.project.config.remind || since < SHORT_PAUSE {
        return None;
    }
    if !session.changed_files.is_empty() {
        forget_if_logged(store, session);
    }

    let advice = match wording::intent(prompt) {
        Intent::AsksForNote => {
            "if the user wants this kept, save it now with `memkit note`, with its why and cues."
                .to_owned()
        }
        _ if since < PAUSE => return None,
        Intent::Corrects => "if this correction should outlast the session, save it with \
            `memkit note`, with its why and cues."
            .to_owned(),
        Intent::Other if session.changed_files.len() >= MANY_FILES => {
            let count = std::mem::take(&mut session.changed_files).len();
            format!(
                "{count} files have changed since the last diary entry; add one with `memkit log`."
            )
        }
        Intent::Other => return None,
    };
    session.reminded_at = Some(session.prompts);
    Some(format!("Reminder from memkit: {advice}"))
}

/// Counts a file that the agent is about to change, by a digest of its path.
pub(crate) fn count_change(store: &Store, session: &mut Session, file: u64) {
    forget_if_logged(store, session);
    if session.changed_files.len() < MOST_FILES {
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
