//! The rare line that reminds Claude to write something down. It never forces a reply.

use std::path::Path;

use memkit_core::{hash, text};
use memkit_pack::Part;
use memkit_pack::scan::Stamp;
use memkit_store::{Session, Store};

/// This many files changed since the last diary entry call for a new one.
const MANY_FILES: usize = 8;
/// Prompts between a reminder and the next, unless the user asks for a note in so many words.
const PAUSE: u32 = 4;

#[rustfmt::skip]
const ASKS: [&str; 24] = [
    " write that down ", " write this down ", " write it down ", " note that down ", " make a note ", " remember that ", " remember this ", " remember to ",
    " remember for ", " please remember ", " dont forget that ", " keep that in mind ", " for future reference ", " from now on ", " going forward ", " in the future always ",
    " merk dir ", " schreib das auf ", " souviens toi ", " zapamatuj si ", " запомни ", "记住", "覚えておいて", "기억해",
];
#[rustfmt::skip]
const CORRECTS: [&str; 17] = [
    " i told you ", " i already told ", " i already said ", " ive told you ", " how many times ", " thats wrong ", " that is wrong ", " thats not how ", " thats not what i ",
    " never do that ", " dont do that ", " stop doing ", " dont ever ", " you keep ", " you should never ", " you should always ", " you were supposed to ",
];
/// After an opening "no", these make it a correction and not an answer.
const AFTER_NO: [&str; 11] =
    ["dont", "do", "never", "always", "use", "we", "stop", "not", "thats", "you", "wrong"];

/// Counts a file that Claude is about to change.
pub(crate) fn count_change(store: &Store, session: &mut Session, file: &Path) {
    forget_if_logged(store, session);
    if session.changed_files.len() < 10 * MANY_FILES {
        session.changed_files.insert(hash(file.as_os_str().as_encoded_bytes()));
    }
}

fn forget_if_logged(store: &Store, session: &mut Session) {
    let diary = store
        .project
        .file(Part::Diary)
        .metadata()
        .map_or(0, |metadata| Stamp::of(&metadata).digest);
    if std::mem::replace(&mut session.diary, diary) != diary {
        session.changed_files.clear();
    }
}

/// The reminder for this prompt, if one is due.
pub(crate) fn due(store: &Store, session: &mut Session, prompt: &str) -> Option<String> {
    let since = session.reminded_at.map_or(u32::MAX, |at| session.prompts.saturating_sub(at));
    if !store.project.exists || !store.project.config.remind || since < 2 {
        return None;
    }
    if !session.changed_files.is_empty() {
        forget_if_logged(store, session);
    }
    let typed = prompt
        .split("```")
        .next()
        .and_then(|typed| typed.split("<pasted_content").next())
        .unwrap_or("");
    let words = text::spaced_words(&text::clip(typed, 600));
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| words.contains(phrase));
    let opening: Vec<&str> = words.split_whitespace().take(2).collect();
    let recalls = says(&[
        " you remember ",
        " i remember ",
        " dont remember ",
        " cant remember ",
        " remember when ",
        " remember how ",
        " remember what ",
    ]);
    let line = if !recalls
        && (says(&ASKS) || opening.first() == Some(&"remember") && opening.get(1) != Some(&"me"))
    {
        "Reminder from memkit: if the user wants this kept, save it now with `memkit note`, with its why and cues."
            .to_owned()
    } else if since < PAUSE {
        return None;
    } else if says(&CORRECTS)
        || matches!(opening[..], ["no" | "nope" | "wrong", next] if AFTER_NO.contains(&next) && !words.contains(" never mind "))
    {
        "Reminder from memkit: if this correction should outlast the session, save it with `memkit note`, with its why and cues.".to_owned()
    } else if session.changed_files.len() >= MANY_FILES {
        format!(
            "Reminder from memkit: {} files have changed since the last diary entry; add one with `memkit log`.",
            std::mem::take(&mut session.changed_files).len()
        )
    } else {
        return None;
    };
    session.reminded_at = Some(session.prompts);
    Some(line)
}
