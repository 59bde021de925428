//! Brings a note to the first call that opens a file, or runs a command, which its text names.
//!
//! That is a guess, so a session gets few such notes.

use std::collections::HashSet;

use memkit_core::{Entry, hash};
use memkit_pack::syntax::mentions::MAX_FILE_NAME_BYTES;
use memkit_rules::{FilePath, Step};
use memkit_store::{Focus, Mention, Store};

use crate::delivery::Delivery;
use crate::pick::{self, Outcome, Pick, Reason};

/// A file that is named in more notes than this is too common to bring one up.
const MAX_NOTES_PER_FILE: usize = 4;
/// How many notes a session gets merely for naming a file.
const FILES_PER_SESSION: usize = 3;
/// The two limits above, for commands.
const MAX_NOTES_PER_COMMAND: usize = 2;
const COMMANDS_PER_SESSION: usize = 1;
/// The budget for a note that is shown for naming a command.
const COMMAND_UNITS: usize = 700;
/// Names that many folders have, so that a note must give the whole path.
const COMMON_STEMS: [&str; 14] = [
    "index", "main", "mod", "lib", "__init__", "readme", "utils", "types", "config", "page",
    "route", "test", "app", "package",
];

/// A note, and how it spells the file.
struct NamingNote<'a> {
    note: Entry,
    name: &'a str,
}

/// Offers the shortest note that names `file` most fully, and that the agent doesn't have.
pub(crate) fn offer_for_file(delivery: &mut Delivery, file: &FilePath) {
    let store = delivery.store;
    let named = &delivery.context.named_files;
    if named.len() >= FILES_PER_SESSION || named.contains_key(&file.key()) {
        return;
    }

    for NamingNote { note, name } in mentions(store, file).unwrap_or_default() {
        let pick = Pick::new(note, Reason::Names(name.to_owned()));
        if !is_unseen(delivery, &pick) {
            continue;
        }
        let offered = delivery.offer(vec![pick], &Focus::on(name));
        if offered[0].outcome == Outcome::Shown {
            delivery.context.named_files.insert(file.key(), delivery.turn);
        }
        return;
    }
}

/// Offers the shortest note that has one of the call's commands in backticks.
pub(crate) fn offer_for_commands(delivery: &mut Delivery, step: &Step) {
    let store = delivery.store;
    // The hook may be installed for every project, and one with no notes needs no shell parser.
    if store.files().is_empty() || delivery.context.named_commands.len() >= COMMANDS_PER_SESSION {
        return;
    }
    for command in step.command_names() {
        if delivery.context.named_commands.contains_key(&hash(&command)) {
            continue;
        }
        let notes =
            store.naming(Mention::Command(&command), MAX_NOTES_PER_COMMAND).into_iter().flatten();
        let picks = notes.map(|note| Pick::new(note, Reason::Names(command.clone())));
        let unseen = picks.filter(|pick| is_unseen(delivery, pick));
        let shortest = unseen.min_by_key(|pick| (pick.entry.body.len(), pick.entry.id.clone()));
        let Some(pick) = shortest else { continue };

        delivery.limit(COMMAND_UNITS);
        if delivery.offer(vec![pick], &Focus::on(&command))[0].outcome == Outcome::Shown {
            delivery.context.named_commands.insert(hash(&command), delivery.turn);
        }
        return;
    }
}

fn is_unseen(delivery: &Delivery, pick: &Pick) -> bool {
    !delivery.holds(pick) && !pick::has_copy(&delivery.picks, &pick.entry)
}

/// The notes that name `file`, best first. `None` if it is outside the project, belongs to the
/// pack, or is named too often.
fn mentions<'a>(store: &Store, file: &'a FilePath) -> Option<Vec<NamingNote<'a>>> {
    let mut mentions = Vec::new();
    for name in names_of(store, file.relative.first()?) {
        let mut notes = store.naming(Mention::File(name), MAX_NOTES_PER_FILE)?;
        notes.sort_by_key(|note| (note.body.len(), note.id.to_string()));
        mentions.extend(notes.into_iter().map(|note| NamingNote { note, name }));
    }

    let texts: HashSet<_> = mentions.iter().map(|mention| mention.note.fingerprint()).collect();
    if texts.is_empty()
        || texts.len() > MAX_NOTES_PER_FILE
        || store.project.pack_or_default().holds(&file.real)
    {
        return None;
    }
    Some(mentions)
}

/// What a note may call the file `web/src/cart.ts`: that, then `src/cart.ts`, then `cart.ts`.
fn names_of<'a>(store: &Store, path: &'a str) -> Vec<&'a str> {
    let mut names = vec![path];
    for (slash, _) in path.match_indices('/') {
        let tail = &path[slash + 1..];
        // No note is filed under a longer name, and trying each would take quadratic time.
        if tail.len() >= MAX_FILE_NAME_BYTES {
            continue;
        }
        let stem = tail.split('.').next().unwrap_or("").to_lowercase();
        let is_another_file = store.project.root.join(tail).exists();
        if !COMMON_STEMS.contains(&stem.as_str()) && !is_another_file {
            names.push(tail);
        }
    }
    names
}
