//! The entries that `edit` and `forget` can change: the pack's, the global pack's, and the agent's
//! own notes.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use memkit_core::selector::Form;
use memkit_core::{Entry, Selector, Sought, SourceId, paths};
use memkit_pack::catalog::{Catalog, Wanted};
use memkit_pack::transaction::Transaction;
use memkit_pack::{ARCHIVE, Source};
use memkit_store::client;

use crate::kit::Kit;

pub(super) const ENTRY: Sought = Sought { noun: "entry", listing: "memkit list" };

/// Whether a command may change or remove a guard.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Guards {
    #[default]
    MayChange,
    /// An agent must not lift what is there to stop it.
    MustStay,
}

pub(super) struct Reach {
    /// The sources besides the pack.
    pub others: Vec<Source>,
    /// The folder of each of those, and its archive.
    places: Vec<(PathBuf, Source)>,
    own_archive: Source,
}

impl Reach {
    pub(super) fn open(kit: &Kit, transaction: &mut Transaction) -> Self {
        let folders = client::searched_memory(kit.env, kit.project);
        let mut others = kit.project.agent_sources(&folders);
        let mut places: Vec<(PathBuf, Source)> = Vec::new();
        for (folder, source) in folders.into_iter().zip(&others) {
            let archive = source.archived_in(folder.join(ARCHIVE));
            places.push((folder, archive));
        }
        if let Some(global) = kit.project.global_pack(kit.env) {
            others.push(Source::of_pack(SourceId::Global, &global));
            places.push((global.site().root.clone(), Source::of_archive(&global)));
        }
        // The user's own notes folder may be a link into their dotfiles.
        let reached = places.iter().map(|(folder, _)| folder.as_path());
        let reached = reached.chain(others.iter().flat_map(Source::folders));
        transaction.reach_also(reached.filter_map(paths::real).collect());
        Self { others, places, own_archive: Source::of_archive(kit.project.pack_or_default()) }
    }

    pub(super) fn entries(&self, transaction: &Transaction) -> Catalog {
        transaction.entries_also(&self.others, Wanted::Everything)
    }

    /// With those of every archive.
    pub(super) fn all_entries(&self, transaction: &Transaction) -> Catalog {
        let archives = self.places.iter().map(|(_, archive)| archive).chain([&self.own_archive]);
        let all: Vec<Source> = self.others.iter().chain(archives).cloned().collect();
        transaction.entries_also(&all, Wanted::Everything)
    }

    /// The archive of the source that has `entry`, so that nothing personal lands in the pack's.
    pub(super) fn archive_of(&self, entry: &Entry, file: &Path) -> PathBuf {
        let mut places = self.places.iter().filter(|_| entry.id.source != SourceId::Project);
        let place = places.find(|(folder, _)| file.starts_with(folder));
        let archive = place.map_or(&self.own_archive, |(_, archive)| archive);
        archive.folders().collect()
    }
}

/// The entry that `selector` names best, in whichever source. Of several, the pack's own is meant.
pub(super) fn select<'a>(
    kit: &Kit,
    catalog: &'a Catalog,
    selector: &Selector,
) -> Result<&'a Entry> {
    if catalog.entries.is_empty() {
        kit.pack()?;
    }
    if selector.form == Form::Path {
        let path = kit.project.root.join(selector.path());
        if kit.project.config.sources.iter().any(|folder| path.starts_with(folder)) {
            bail!(
                "{selector} is in one of your `sources`, which memkit only reads; change it by hand"
            );
        }
        // As a shell completes it.
        let shown =
            Selector::new(&selector.as_str().replacen(selector.path(), &kit.shown(&path), 1));
        return catalog.select(&shown, ENTRY, |_| true);
    }
    let is_own = |entry: &Entry| entry.id.source == SourceId::Project;
    let among =
        |is_fit: &dyn Fn(&Entry) -> bool| selector.select_exactly(&catalog.entries, ENTRY, is_fit);
    among(&|_| true).or_else(|error| among(&is_own).map_err(|_| error))
}

impl Guards {
    /// `change` is what would happen to the guard of `entry`, if it has one.
    pub(super) fn check(self, entry: &Entry, change: &str) -> Result<()> {
        ensure!(
            self == Self::MayChange || entry.triggers.guard.is_none(),
            "{} has a guard, and only the user can {change} that, with the `memkit` command",
            entry.id
        );
        Ok(())
    }
}
