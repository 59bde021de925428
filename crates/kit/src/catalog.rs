//! The project's own entries, and the way from an `ID` to the lines that hold one.

use memkit_core::SourceId;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::{Context, Result};
use memkit_core::{Entry, Status};
use memkit_pack::draft::Draft;
use memkit_pack::{Format, Item};
use memkit_store::{Scope, Store};

use crate::Kit;

pub(crate) struct Catalog {
    pub entries: Vec<Entry>,
    /// By source.
    pub files: HashMap<String, (PathBuf, Format)>,
    /// The notes folder as sources start with it.
    notes: String,
}

/// An entry in the drafted text of its file.
pub(crate) struct Located {
    pub path: PathBuf,
    pub text: String,
    pub item: Item,
}

impl Catalog {
    /// The entries that `wanted` accepts.
    pub(crate) fn of(kit: &Kit, wanted: impl Fn(&Entry) -> bool) -> Self {
        Store::with(kit.env, kit.project, Scope::Live, |store| Self::from_store(store, &wanted))
    }

    pub(crate) fn from_store(store: &Store, wanted: impl Fn(&Entry) -> bool) -> Self {
        let own = store.files().iter().filter(|file| file.origin() == SourceId::Project);
        let files: HashMap<_, _> =
            own.map(|file| (file.source(), (file.path(), file.role))).collect();
        // A merge can leave a line twice.
        let mut seen = HashSet::new();
        let is_wanted = |entry: &Entry| {
            files.contains_key(&entry.id.path)
                && wanted(entry)
                && seen.insert((entry.id.path.clone(), entry.fingerprint(), entry.date.clone()))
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
    pub(crate) fn of_facts(kit: &Kit) -> Self {
        Self::of(kit, |entry| entry.is_fact() && entry.status != Status::Superseded)
    }

    /// A path may also start from the notes folder.
    pub(crate) fn select(
        &self,
        id: &str,
        noun: &'static str,
        listing: &'static str,
    ) -> Result<&Entry> {
        let from_notes = format!("{}/{id}", self.notes);
        memkit_core::Selector::new(if self.files.contains_key(&from_notes) {
            &from_notes
        } else {
            id
        })
        .select(&self.entries, memkit_core::Sought { noun, listing })
    }

    pub(crate) fn locate(&self, draft: &mut Draft, entry: &Entry) -> Result<Located> {
        let (path, role) = self.files[&entry.id.path].clone();
        let text = draft.read(&path)?.unwrap_or_default();
        let is_same = |item: &Item| {
            let mut own = item.entry.clone();
            own.mask_secrets();
            own.status == entry.status
                && (item.entry.id.is_whole_file() && entry.id.line() == 1
                    || own.fingerprint() == entry.fingerprint())
        };
        let item = memkit_pack::parse(role, &entry.id.path, &text)
            .items
            .into_iter()
            .filter(is_same)
            .min_by_key(|item| item.entry.id.line().abs_diff(entry.id.line()));
        Ok(Located {
            item: item.with_context(|| {
                format!(
                    "{} has changed meanwhile, or is named twice; look again with `memkit list`",
                    entry.id.to_string()
                )
            })?,
            path,
            text,
        })
    }
}
