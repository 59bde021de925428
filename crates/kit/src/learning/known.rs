//! The rules that exist already, as a model is told of them and as it names them.

use std::cmp::Reverse;
use std::collections::HashMap;

use memkit_core::{Entry, EntryId, NoteType, SourceId, Status, text};
use memkit_pack::format::note;
use memkit_store::{Scope, Search, Store};

use super::forgotten::Forgotten;
use super::messages::UserMessage;
use super::outgoing::Outgoing;
use crate::kit::Kit;

const TITLE_UNITS: usize = 160;
/// How many notes each message may bring into the list, and the score that they need.
const HITS_PER_MESSAGE: usize = 2;
const MIN_SCORE: f32 = 0.02;
/// The part of the list's room that forgotten titles may take.
const FORGOTTEN_ONE_IN: usize = 4;

/// The name by which an answer refers to `fact`.
pub(super) fn slug_of(fact: &Entry) -> String {
    if fact.id.is_whole_file() {
        return note::untagged(&fact.id.path).to_owned();
    }
    format!("item-{:05x}", fact.lasting_digest() >> 44)
}

/// Every note and decision of the project, except those in the user's own `sources`.
pub(super) fn facts(store: &Store) -> Vec<Entry> {
    let mut facts = store.entries(None);
    facts.retain(|entry| entry.is_fact() && entry.id.source != SourceId::Listed);
    facts
}

/// The rules and the forgotten titles, within `tokens`: first those that `messages` touch on.
pub(super) fn describe(kit: &Kit, messages: &[&UserMessage], tokens: usize) -> String {
    let (mut facts, scores) = Store::with(kit.env, kit.project, Scope::Live, |store| {
        (facts(store), best_scores(store, messages))
    });
    let forgotten = Forgotten::load(kit, &facts);
    let mut room = tokens / FORGOTTEN_ONE_IN;
    let titles =
        forgotten.archived.iter().filter_map(|fact| Some(format!("- {}\n", title(kit, fact)?)));
    let dropped: String = titles.take_while(|line| take_room(&mut room, line)).collect();

    let score = |fact: &Entry| scores.get(&fact.id).copied().unwrap_or(0.0);
    facts.retain(|fact| !fact.is_obsolete() && (is_rule(fact) || score(fact) > 0.0));
    facts.sort_by_key(|fact| Reverse((fact.told, fact.day())));
    facts.sort_by(|one, other| score(other).total_cmp(&score(one)));

    let mut room = tokens - text::tokens(&dropped).min(tokens);
    let (mut learned, mut written) = (String::new(), String::new());
    for fact in &facts {
        let Some(line) = line(kit, fact) else { continue };
        if !take_room(&mut room, &line) {
            break;
        }
        *(if fact.is_learned() { &mut learned } else { &mut written }) += &line;
    }

    let lists = [
        ("Learned rules", learned),
        ("Written by people", written),
        ("Forgotten (the opposite of one may still be learned)", dropped),
    ];
    let filled = lists.iter().filter(|(_, lines)| !lines.is_empty());
    filled.map(|(heading, lines)| format!("# {heading}\n{lines}\n")).collect::<Vec<_>>().concat()
}

fn best_scores(store: &Store, messages: &[&UserMessage]) -> HashMap<EntryId, f32> {
    let mut scores: HashMap<EntryId, f32> = HashMap::new();
    for message in messages {
        let found = store.search(&Search::recallable(&message.typed(), HITS_PER_MESSAGE));
        for ranked in found.entries.into_iter().filter(|ranked| ranked.score >= MIN_SCORE) {
            let best = scores.entry(ranked.entry.id).or_default();
            *best = best.max(ranked.score);
        }
    }
    scores
}

fn is_rule(fact: &Entry) -> bool {
    fact.is_told() || fact.when.always || fact.note_type == Some(NoteType::Feedback)
}

fn line(kit: &Kit, fact: &Entry) -> Option<String> {
    let state = if fact.status == Status::NeedsYes { " (waits for a yes)" } else { "" };
    Some(format!("- {}{state}: {}\n", slug_of(fact), title(kit, fact)?))
}

/// `None` if it is private.
fn title(kit: &Kit, fact: &Entry) -> Option<String> {
    let Outgoing { title, summary, .. } = Outgoing::of(kit, fact)?;
    // Another tool's note may have no more of a title than its file's name.
    let says_little = !fact.is_told() && !title.contains(' ');
    let words = if says_little && !summary.is_empty() { summary } else { title };
    (!words.is_empty()).then(|| text::truncate(&words, TITLE_UNITS))
}

/// Takes what `line` costs from `room`, if it fits.
fn take_room(room: &mut usize, line: &str) -> bool {
    let Some(rest) = room.checked_sub(text::tokens(line)) else { return false };
    *room = rest;
    true
}
