//! A [`Pack`]: the files of one memory, and where each is or would go.

use std::fs::DirEntry;
use std::path::{Path, PathBuf};

use memkit_core::config::PROJECT_FILE;
use memkit_core::{Env, disk, paths};

use crate::format::{self, Format, Item, cues};
use crate::layout::{self, Layout, PackFile, Part, Slot};
use crate::listing::Listing;
use crate::site::Site;

/// The usual name of the notes folder.
pub(crate) const NOTES: &str = "memory";
/// The name of the folder, among notes, for what is over.
pub const ARCHIVE: &str = "archive";

#[derive(Clone, Debug)]
pub struct Pack {
    pub layout: Layout,
    /// The notes folder, where there is one.
    pub notes: Option<PathBuf>,
    /// Whether any of its files is there.
    is_found: bool,
    listing: Listing,
}

impl Pack {
    /// The user's own, which every project searches too.
    pub fn global(env: &Env) -> Self {
        let listing = Self::list(Site::of_user(&env.config));
        let notes = listing.named(NOTES);
        Self::new(listing, notes)
    }

    /// The names in the site's root that tell whether it has a pack, and of which layout.
    pub(crate) fn list(site: Site) -> Listing {
        Listing::read(site, |name| name == NOTES || name == PROJECT_FILE || layout::claims(name))
    }

    pub(crate) fn new(listing: Listing, notes: Option<PathBuf>) -> Self {
        let layout = layout::find(&listing);
        let is_found = layout.is_some() || notes.is_some();
        Self { layout: layout.unwrap_or_else(layout::default), notes, is_found, listing }
    }

    pub(crate) fn is_found(&self) -> bool {
        self.is_found
    }

    /// Whether all that speaks for it is less than half of a layout's files, or a `memory.md` that
    /// is a page and no index.
    pub(crate) fn is_doubtful(&self) -> bool {
        let files = self.layout.files.iter();
        // Any folder of notes may have a `diary.md` and a `waiting.md`.
        let is_found = |file: &&PackFile| {
            self.listing.names().any(|name| name == file.name)
                || !self.layout.has_common_names && self.listing.named(&file.name).is_some()
        };
        let found = files.filter(is_found).count();
        let is_configured = self.listing.named(PROJECT_FILE).is_some();
        !is_configured
            && found * 2 <= self.layout.files.len()
            && !self.layout.has_seed()
            && !self.has_real_index()
    }

    /// Whether it is doubtful, and has no file with a name such as `WAITING.md` either.
    pub(crate) fn is_one_page(&self) -> bool {
        let has_common_file = self.layout.has_common_names && self.notes.is_none();
        self.listing.names().count() == 1 && !has_common_file && self.is_doubtful()
    }

    /// As we spell it, or else with lines that name notes beside it.
    fn has_real_index(&self) -> bool {
        let Some(index) = self.index() else { return false };
        let names_note =
            |item: &Item| item.points_to.as_ref().is_some_and(|note| !note.contains('/'));
        // Some file systems ignore letter case, so only the listing tells the spelling.
        let folder = index.parent().unwrap_or(&index);
        let is_only_lower_case = index.with_file_name("memory.md").exists()
            && disk::entries(folder).all(|entry| entry.file_name() != "MEMORY.md");
        index.ends_with("MEMORY.md") && !is_only_lower_case
            || format::parse(Format::Index, "MEMORY.md", &self.site().text_or_empty(&index))
                .items
                .iter()
                .any(names_note)
    }

    pub fn site(&self) -> &Site {
        &self.listing.site
    }

    pub fn slot(&self, part: Part) -> Slot {
        self.layout.slot(part, |file| self.path_of(file)).unwrap_or_else(|| self.slot_for_notes())
    }

    pub fn slot_for_notes(&self) -> Slot {
        Slot::NoteFiles(self.notes.clone().unwrap_or_else(|| self.site().root.join(NOTES)))
    }

    /// The file that plays `part`, or where it would go.
    pub fn path(&self, part: Part) -> PathBuf {
        self.slot(part).path().to_owned()
    }

    /// Where one of its layout's files is, or would go.
    pub fn path_of(&self, file: &PackFile) -> PathBuf {
        file.chosen
            .as_ref()
            .map_or_else(|| self.locate(&file.name), |name| self.site().root.join(name))
    }

    fn locate(&self, name: &str) -> PathBuf {
        if let Some(found) = self.listing.named(name) {
            return found;
        }
        // Some people keep the file with their notes.
        let with_notes = self.notes.as_ref().map(|folder| folder.join(name));
        with_notes.filter(|file| file.exists()).unwrap_or_else(|| self.site().root.join(name))
    }

    /// The file that says when the entries of the project's `sources` apply, or where it would go.
    pub fn cues_file(&self) -> PathBuf {
        let in_root = self.site().root.join(cues::FILE);
        let with_notes = self.notes.as_ref().filter(|_| !in_root.exists());
        with_notes.map_or(in_root, |notes| notes.join(cues::FILE))
    }

    /// The files that a session starts from, in reading order, the notes folder aside.
    pub fn reading_order(&self) -> Vec<PathBuf> {
        let files = self.layout.files.iter().filter(|file| file.is_read_at_start);
        files.map(|file| self.path_of(file)).collect()
    }

    /// The one file that holds all of the memory, in a layout that has one.
    pub fn seed_file(&self) -> Option<PathBuf> {
        self.layout.has_seed().then(|| self.path(Part::Rules))
    }

    /// Whether `path` is one of the pack's own files.
    pub fn holds(&self, path: &Path) -> bool {
        self.notes.as_ref().is_some_and(|notes| path.starts_with(notes))
            || self.layout.files.iter().any(|file| self.path_of(file) == path)
    }

    pub fn index(&self) -> Option<PathBuf> {
        self.notes.as_deref().map(index_in)
    }

    /// The notes folder, or where it would go. `None` if `memory/` is somebody's source code.
    pub(crate) fn notes_folder(&self) -> Option<PathBuf> {
        if self.notes.is_some() {
            return self.notes.clone();
        }
        let folder = self.site().root.join(NOTES);
        let mut entries = disk::entries(&folder);
        let is_taken = folder.is_file() || entries.any(|entry| is_somebody_elses(&entry));
        (!is_taken).then_some(folder)
    }

    /// The folder for what is over.
    pub fn archive(&self) -> PathBuf {
        match self.notes_folder() {
            Some(notes) => notes.join(ARCHIVE),
            None => self.site().root.join("memory-archive"),
        }
    }

    /// Whether the note at `path`, which an index line names, has moved to the archive. A union
    /// merge can bring such a line back.
    pub fn has_archived(&self, path: &str) -> bool {
        let name = path.rsplit('/').next().unwrap_or(path);
        !self.site().root.join(path).exists() && self.archive().join(name).exists()
    }
}

fn is_somebody_elses(entry: &DirEntry) -> bool {
    let name = entry.file_name();
    name != ARCHIVE && !name.to_string_lossy().starts_with('.')
}

/// The index of a notes folder in any letter case, or where it would go.
pub(crate) fn index_in(folder: &Path) -> PathBuf {
    let spellings = ["MEMORY.md", "memory.md", "Memory.md", "MEMORY.MD"];
    let found = spellings.iter().map(|name| folder.join(name)).find(|file| paths::is_present(file));
    found.unwrap_or_else(|| folder.join(spellings[0]))
}
