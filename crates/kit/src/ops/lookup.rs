//! The entries that `edit` and `forget` can change: the pack's, the global pack's, and the agent's
//! own notes.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use memkit_core::selector::Form;
use memkit_core::{Entry, Selector, SelectorTarget, SourceId, paths};
use memkit_pack::catalog::{Catalog, Wanted};
use memkit_pack::transaction::Transaction;
use memkit_pack::{ARCHIVE, Pack, Source};
use memkit_store::client;

use crate::kit::Kit;

pub(super) const ENTRY: SelectorTarget = SelectorTarget { noun: "entry", kind: None };

/// A source that can be changed, and its archive.
#[derive(Clone)]
pub(crate) struct Place {
    /// `None` for the pack and the private one, which a transaction always has.
    source: Option<Source>,
    folder: PathBuf,
    archive: Source,
    archive_folder: PathBuf,
}

impl Place {
    /// Every writable place, with the project's pack last.
    pub(super) fn all(kit: &Kit) -> Vec<Self> {
        let of_pack = |source, pack: &Pack| Self {
            source,
            folder: pack.home().to_owned(),
            archive: Source::of_archive(pack),
            archive_folder: pack.archive(),
        };
        let folders = client::searched_memory(kit.env, kit.project);
        let private = kit.project.pack_or_default().private();
        let mut all = Vec::from_iter(private.map(|pack| of_pack(None, pack)));
        // What is forgotten of a branch that was never merged goes to the private archive.
        if let (Some(copies), Some((folder, _)), Some(private)) =
            (kit.project.branch_copies(), kit.project.branch_copy_folder(), private)
        {
            all.push(Self { folder, ..of_pack(Some(copies), private) });
        }
        for (source, folder) in kit.project.agent_sources(&folders).into_iter().zip(folders) {
            let archive_folder = folder.join(ARCHIVE);
            let archive = source.archived_in(archive_folder.clone());
            all.push(Self { source: Some(source), folder, archive, archive_folder });
        }
        let global = kit.project.global_pack(kit.env);
        all.extend(
            global.map(|pack| of_pack(Some(Source::of_pack(SourceId::Global, &pack)), &pack)),
        );
        all.push(of_pack(None, kit.project.pack_or_default()));
        all
    }

    /// The place among `all` that has `entry`, which is in `catalog`.
    pub(super) fn of(mut all: Vec<Self>, catalog: &Catalog, entry: &Entry) -> Self {
        let file = &catalog.file_of(entry).path;
        let has_it = |place: &Self| {
            !matches!(entry.id.source, SourceId::Project | SourceId::Documents)
                && file.starts_with(&place.folder)
        };
        all.swap_remove(all.iter().position(has_it).unwrap_or(all.len() - 1))
    }

    /// Lets `transaction` change its files, and has what is archived stay with them. The pack's own
    /// files must never get this reach: a clone could have made one a link to the user's notes.
    pub(super) fn enter(&self, transaction: &mut Transaction) {
        if let Some(source) = &self.source {
            // The user's own notes folder may be a link into their dotfiles.
            let folders = source.folders().chain([self.folder.as_path()]);
            transaction.reach_also(folders.filter_map(paths::real).collect());
            transaction.use_archive(self.archive_folder.clone());
        }
    }

    pub(super) fn entries(&self, transaction: &Transaction) -> Catalog {
        transaction.entries_also(self.source.as_slice(), Wanted::Everything)
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    /// The place's source and its archive.
    pub(super) fn sources(&self) -> Vec<Source> {
        self.source.iter().chain([&self.archive]).cloned().collect()
    }
}

/// The entry that `selector` names, the entries of its place, and that place, which is entered.
pub(crate) fn find(
    kit: &Kit,
    transaction: &mut Transaction,
    selector: &Selector,
) -> Result<(Catalog, Entry, Place)> {
    let all = Place::all(kit);
    let mut others: Vec<Source> = all.iter().filter_map(|place| place.source.clone()).collect();
    others.extend(kit.project.documents(kit.env));
    let catalog = transaction.entries_also(&others, Wanted::Everything);
    let entry = select(kit, &catalog, selector)?.clone();
    let place = Place::of(all, &catalog, &entry);
    place.enter(transaction);
    let own = if others.is_empty() || entry.id.source == SourceId::Documents {
        catalog
    } else {
        place.entries(transaction)
    };
    Ok((own, entry, place))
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
        // Accept a path as a shell completes it, such as `./memory/a.md`.
        let shown =
            Selector::new(&selector.as_str().replacen(selector.path(), &kit.shown(&path), 1));
        return catalog.select(&shown, ENTRY, |_| true);
    }
    let is_own = |entry: &Entry| entry.id.source.is_pack();
    let filter =
        |is_fit: &dyn Fn(&Entry) -> bool| selector.select_exactly(&catalog.entries, ENTRY, is_fit);
    filter(&|_| true).or_else(|error| filter(&is_own).map_err(|_| error))
}
