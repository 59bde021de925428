//! The request in which a model says when notes apply, and what becomes of its answer.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;
use memkit_core::{Entry, EntryId, LastingIds, Selector, SelectorTarget, When, hash, text};
use memkit_pack::format::{self, Format, tended};
use memkit_pack::transaction::Transaction;
use memkit_store::{Scope, Store};
use serde_json::{Value, json};

use super::outgoing::Outgoing;
use super::suggested_when;
use crate::kit::Kit;

/// What the model is told.
pub const INSTRUCTIONS: &str = concat!(
    include_str!("../../templates/learning/tend.md"),
    include_str!("../../templates/learning/when.md")
);
/// What makes a good cue, path or command: the end of [`INSTRUCTIONS`].
pub const ADVICE: &str = include_str!("../../templates/learning/when.md");

/// The answer for a note is about as long as its excerpt, and must fit in one reply.
const MAX_NOTES: usize = 40;
/// How much of each note's text the model gets.
const TEXT_UNITS: usize = 700;
const TITLE_UNITS: usize = 200;
/// No more of an answer is read.
const MAX_ITEMS: usize = 500;

/// The JSON Schema of the answer. A strict schema can't have ids as keys, so it asks for a list.
pub fn schema() -> Value {
    let texts = json!({"type": "array", "items": {"type": "string"}});
    let item = json!({
        "type": "object",
        "properties": {"id": {"type": "string"}, "cues": texts, "paths": texts, "commands": texts},
        "required": ["id", "cues", "paths", "commands"],
        "additionalProperties": false,
    });
    json!({
        "type": "object",
        "properties": {"tend": {"type": "array", "items": item}},
        "required": ["tend"],
        "additionalProperties": false,
    })
}

/// The notes for one request.
#[derive(Debug, Default)]
pub struct TendDigest {
    pub text: String,
    /// For each note in the text, a lasting digest of its id and its words.
    pub keys: Vec<u64>,
}

/// As many untended notes as fit in `tokens`, without those whose key is in `asked`.
pub fn digest(kit: &Kit, asked: &BTreeSet<u64>, tokens: usize) -> TendDigest {
    let facts = facts(kit);
    let ids = LastingIds::among(&facts);
    let today = kit.env.today();
    let wanted = facts.iter().filter(|fact| tended::is_untended(fact) && !fact.is_expired(today));

    let mut digest = TendDigest::default();
    let mut used = 0;
    for (fact, key) in wanted.map(|it| (it, key_of(it))).filter(|(_, key)| !asked.contains(key)) {
        let Some(line) = line_for(kit, fact, &ids.of(fact)) else { continue };
        used += text::tokens(&line);
        if used > tokens || digest.keys.len() == MAX_NOTES {
            break;
        }
        digest.text += &line;
        digest.keys.push(key);
    }
    digest
}

/// The facts of the sources that a pass may tend, the pack's first, and then by path and line.
fn facts(kit: &Kit) -> Vec<Entry> {
    if kit.project.pack().and_then(|pack| pack.tended_file()).is_none() {
        return Vec::new();
    }
    Store::with(kit.env, kit.project, Scope::Live, |store| {
        let indexes = store.files().iter().filter(|file| file.format == Format::Index);
        let indexes: HashSet<String> = indexes.map(|file| file.shown()).collect();
        let is_dead_link =
            |it: &Entry| indexes.contains(&it.id.path) && format::note_linked_by(it).is_some();
        let mut entries = store.entries(None);
        entries.retain(|it| it.is_fact() && tended::covers(it.id.source) && !is_dead_link(it));
        entries
    })
}

fn key_of(fact: &Entry) -> u64 {
    hash(format!("{}\n{}", fact.id.path, text::spaced_words(fact.text())))
}

/// What the model gets of `fact`. `None` if all of it is in a `<private>` part.
fn line_for(kit: &Kit, fact: &Entry, id: &Selector) -> Option<String> {
    let Outgoing { title, summary, body } = Outgoing::of(kit, fact)?;
    let words = if body.contains(summary.trim_end_matches('…')) {
        body
    } else {
        format!("{summary} | {body}")
    };
    let (title, words) = (text::truncate(&title, TITLE_UNITS), text::truncate(&words, TEXT_UNITS));
    Some(format!("{}\n", json!({"id": id.as_str(), "title": title, "text": words})))
}

#[derive(Debug, Default)]
pub struct Tended {
    /// How many notes were tended.
    pub count: usize,
    /// Why items or values of the answer were dropped. No reason quotes the answer.
    pub dropped: Vec<String>,
}

/// Verifies the value of an answer's `tend` key, and writes what stands to the private file.
pub fn apply(kit: &Kit, transaction: &mut Transaction, tend: &Value) -> Result<Tended> {
    let mut dropped = Vec::new();
    let items = items(tend, &mut dropped);
    let path = kit.project.pack_or_default().tended_file();
    let (Some(path), false) = (path, items.is_empty()) else {
        return Ok(Tended { count: 0, dropped });
    };

    let facts = facts(kit);
    let mut text = transaction.read(&path)?.unwrap_or_else(|| tended::BLANK.to_owned());
    let mut done: HashSet<&EntryId> = HashSet::new();
    for (number, (id, item)) in (1..).zip(items) {
        let mut reasons = Vec::new();
        match select(&facts, id) {
            None => reasons.push("it names no note that a pass may tend".to_owned()),
            Some((fact, _)) if !tended::is_untended(fact) || done.contains(&fact.id) => {
                reasons.push("its note says when it applies, or is not in force".to_owned());
            }
            Some((fact, siblings)) => {
                let when = suggested_when::verify(item, &mut reasons);
                if when != When::default() {
                    match tended::with_line(&text, fact, siblings, when) {
                        Some(longer) => (text, _) = (longer, done.insert(&fact.id)),
                        None => reasons.push("its note has the title of another".to_owned()),
                    }
                }
            }
        }
        dropped.extend(reasons.iter().map(|reason| format!("tend item {number}: {reason}")));
    }
    if !done.is_empty() {
        transaction.write(&path, text)?;
    }
    Ok(Tended { count: done.len(), dropped })
}

/// The id and the object of each item, from a list of them or from an object by id.
fn items<'a>(tend: &'a Value, dropped: &mut Vec<String>) -> Vec<(&'a str, &'a Value)> {
    let mut items: Vec<(&str, &Value)> = match tend {
        Value::Object(by_id) => by_id.iter().map(|(id, item)| (id.as_str(), item)).collect(),
        Value::Array(list) => list.iter().map(|it| (it["id"].as_str().unwrap_or(""), it)).collect(),
        Value::Null => Vec::new(),
        _ => {
            dropped.push("`tend` is neither a list nor an object".into());
            Vec::new()
        }
    };
    if items.len() > MAX_ITEMS {
        dropped.push(format!("`tend` has more than {MAX_ITEMS} items, and the rest are not read"));
        items.truncate(MAX_ITEMS);
    }
    items
}

/// The one of `facts` that `id` names by its whole path, and those of its file.
fn select<'a>(facts: &'a [Entry], id: &str) -> Option<(&'a Entry, &'a [Entry])> {
    let selector = Selector::new(id);
    let mut files = facts.chunk_by(|one, other| one.id.path == other.id.path);
    let siblings = files.find(|file| file[0].id.path == selector.path())?;
    let target = SelectorTarget { noun: "note", kind: None };
    Some((selector.select_exactly(siblings, target, |_| true).ok()?, siblings))
}
