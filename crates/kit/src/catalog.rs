//! The project's own entries, and the way from an `ID` to the lines that hold one.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::{Context, Result};
use memkit_core::{Entry, Status};
use memkit_pack::draft::Draft;
use memkit_pack::scan::Origin;
use memkit_pack::{Item, Role};
use memkit_store::{Scope, Store};

use crate::Kit;

pub struct Catalog {
    pub entries: Vec<Entry>,
    /// By source.
    pub files: HashMap<String, (PathBuf, Role)>,
    /// The notes folder as sources start with it.
    notes: String,
}

/// An entry in the drafted text of its file.
pub struct Located {
    pub path: PathBuf,
    pub text: String,
    pub item: Item,
}

impl Catalog {
    /// The entries that `wanted` accepts.
    pub fn of(kit: &Kit, wanted: impl Fn(&Entry) -> bool) -> Self {
        Store::with(kit.env, kit.project, Scope::Live, |store| Self::from_store(store, &wanted))
    }

    pub fn from_store(store: &Store, wanted: impl Fn(&Entry) -> bool) -> Self {
        let own = store.files().iter().filter(|file| file.origin() == Origin::Project);
        let files: HashMap<_, _> =
            own.map(|file| (file.source(), (file.path(), file.role))).collect();
        // A merge can leave a line twice.
        let mut seen = HashSet::new();
        let is_wanted = |entry: &Entry| {
            files.contains_key(&entry.source)
                && wanted(entry)
                && seen.insert((entry.source.clone(), entry.fingerprint(), entry.date.clone()))
        };
        let notes = store
            .project
            .memory
            .as_ref()
            .map(|folder| store.project.shown(folder))
            .unwrap_or_default();
        Self { entries: store.entries(None).into_iter().filter(is_wanted).collect(), files, notes }
    }

    /// Notes and decisions that are not superseded.
    pub fn of_facts(kit: &Kit) -> Self {
        Self::of(kit, |entry| entry.is_fact() && entry.status != Status::Superseded)
    }

    /// A path may also start from the notes folder.
    pub fn select(&self, id: &str, noun: &str, listing: &str) -> Result<&Entry> {
        let from_notes = format!("{}/{id}", self.notes);
        memkit_store::select(
            &self.entries,
            if self.files.contains_key(&from_notes) { &from_notes } else { id },
            noun,
            listing,
        )
    }

    pub fn locate(&self, draft: &mut Draft, entry: &Entry) -> Result<Located> {
        let (path, role) = self.files[&entry.source].clone();
        let text = draft.read(&path)?.unwrap_or_default();
        let is_same = |item: &Item| {
            let mut own = item.entry.clone();
            own.mask_secrets();
            own.status == entry.status
                && (item.is_file && entry.line == 1 || own.fingerprint() == entry.fingerprint())
        };
        let item = memkit_pack::parse(role, &entry.source, &text)
            .items
            .into_iter()
            .filter(is_same)
            .min_by_key(|item| item.entry.line.abs_diff(entry.line));
        Ok(Located {
            item: item.with_context(|| {
                format!(
                    "{} has changed meanwhile, or is named twice; look again with `memkit list`",
                    entry.id()
                )
            })?,
            path,
            text,
        })
    }
}
