//! What the agent has loaded by itself, and so never needs recalled.
//!
//! The agent reads its instruction files when a session starts, and not again until a compaction.
//! So an entry that was added or changed since then doesn't count as loaded.

use std::cell::{LazyCell, OnceCell};
use std::path::PathBuf;

use memkit_agent::{Agent, Event};
use memkit_core::limits::{OWN_INDEX_CHARACTERS, OWN_INDEX_LINES};
use memkit_core::{Entry, hash, hash_fields, paths, text};
use memkit_pack::format::{self, Format, Item};
use memkit_pack::scan::File;
use memkit_store::state::session::{LoadedFiles, Session};
use memkit_store::{Store, client};

/// A larger file counts as loaded as a whole, with no digest for each entry.
const MAX_RECORDED_BYTES: u64 = 1 << 20;

pub(crate) struct Loaded<'a> {
    pub store: &'a Store<'a>,
    /// `None` for a reader who has loaded nothing.
    reader: Option<(&'a dyn Agent, &'a Event)>,
    /// Where no start was seen, the files are looked for once an entry is about to be shown.
    files: OnceCell<LoadedFiles>,
}

impl<'a> Loaded<'a> {
    pub(crate) fn by(
        store: &'a Store,
        session: &Session,
        agent: &'a dyn Agent,
        event: &'a Event,
    ) -> Self {
        if !event.has_instructions {
            return Self::nothing(store);
        }
        let files = session.loaded.clone().map(OnceCell::from).unwrap_or_default();
        Self { store, reader: Some((agent, event)), files }
    }

    pub(crate) fn nothing(store: &'a Store) -> Self {
        Self { store, reader: None, files: OnceCell::new() }
    }

    pub(crate) fn has(&self, entry: &Entry) -> bool {
        let Some((agent, event)) = self.reader else { return false };
        let files = self.files.get_or_init(|| {
            let loaded = real_paths(self.store, agent, event);
            loaded_in_store(self.store, &loaded).map(|file| (file.shown(), None)).collect()
        });
        if entry.is_told() {
            let line = index_line_digest(&entry.id.path, &entry.title);
            if files.values().flatten().any(|digests| digests.contains(&line)) {
                return true;
            }
        }
        let Some(digests) = files.get(&entry.id.path) else { return false };
        digests.as_ref().is_none_or(|digests| digests.contains(&hash(&entry.body)))
    }
}

/// The files that the agent reads without us.
pub(crate) fn real_paths(store: &Store, agent: &dyn Agent, event: &Event) -> Vec<PathBuf> {
    let mut loaded = client::loaded_files(agent, store.project, &event.launch);
    if client::keeps_notes_in_pack(agent, store.env, store.project) {
        loaded.extend(store.project.pack_or_default().index().as_deref().and_then(paths::real));
    }
    if !store.project.config.sources.is_empty() {
        loaded.extend(client::loaded_of_user(agent, store.env));
    }
    loaded
}

/// Digests of the entries in the files with the real paths `loaded`, for the session's state.
pub(crate) fn record(store: &Store, agent: &dyn Agent, loaded: &[PathBuf]) -> LoadedFiles {
    let may_be_cut = LazyCell::new(|| client::keeps_notes_in_pack(agent, store.env, store.project));
    let is_cut_off = |line: &Item| {
        (line.entry.id.line() > OWN_INDEX_LINES || line.span.end > OWN_INDEX_CHARACTERS)
            && *may_be_cut
    };
    let digests = |file: &File| {
        let items = format::parse_masked(file.format, &file.shown(), &file.text_or_empty()).items;
        let is_told = store.stays_out_of_index(file.source());
        let digest = |item: &Item| match &item.linked_note {
            None => Some(hash(&item.entry.body)),
            Some(note) if !is_told(note) || is_cut_off(item) => None,
            Some(note) => Some(index_line_digest(note, &item.entry.title)),
        };
        items.iter().filter_map(digest).collect()
    };
    loaded_in_store(store, loaded)
        .map(|file| (file.shown(), (file.stamp.bytes <= MAX_RECORDED_BYTES).then(|| digests(file))))
        .collect()
}

/// An index line with a told rule's title says all that the rule's own line would.
fn index_line_digest(note: &str, title: &str) -> u64 {
    hash_fields((note, text::spaced_words(title)))
}

fn loaded_in_store<'s>(store: &'s Store, loaded: &[PathBuf]) -> impl Iterator<Item = &'s File> {
    store.files().iter().filter(|file| {
        // There may be thousands of these, so only those with a loaded file's name are resolved.
        let is_one_of_many = matches!(file.format, Format::Note | Format::Document);
        (!is_one_of_many || loaded.iter().any(|path| file.has_name_of(path)))
            && paths::real(&file.path()).is_some_and(|real| loaded.contains(&real))
    })
}
