//! A [`Pack`]: the files of one memory, and where each is or would go.

use std::path::{Path, PathBuf};

use memkit_core::config::PROJECT_FILE;
use memkit_core::{Env, SourceId, disk, paths};

use crate::format::{self, Format, cues, tended};
use crate::layout::{self, Layout, PackFile, Part, Slot};
use crate::listing::Listing;
use crate::mode::Mode;
use crate::site::Site;

/// The usual name of the notes folder.
pub(crate) const NOTES: &str = "memory";
/// The name of the folder, among the notes, for obsolete entries.
pub const ARCHIVE: &str = "archive";
/// The name of the folder, among a team's notes and in their archive, with a file for each item.
pub(crate) const ITEMS: &str = "waiting";
/// The name of the private folder with a handoff for each branch.
const HANDOFFS: &str = "handoffs";

#[derive(Clone, Debug)]
pub struct Pack {
    pub layout: Layout,
    /// The notes folder, where there is one.
    pub notes: Option<PathBuf>,
    pub mode: Mode,
    /// The user's private entries for the project. Only a project's pack has them.
    pub(crate) private: Option<Box<Pack>>,
    /// Git's common folder, which writers in all worktrees lock.
    pub(crate) repository: Option<PathBuf>,
    /// Whether any of the pack's files exists.
    pub(crate) is_found: bool,
    listing: Listing,
}

impl Pack {
    /// The user's global pack, which every project searches too.
    pub fn global(env: &Env) -> Self {
        let listing = Self::list(Site::of_user(&env.config), env.config.clone());
        let notes = listing.named(NOTES);
        Self::new(listing, notes)
    }

    /// The private entries in the folder `home`. They have the default layout in every project.
    pub(crate) fn private_in(site: Site, home: PathBuf) -> Self {
        let notes = Some(home.join(NOTES));
        let listing = Listing::read(site, home, |_| true);
        let is_found = listing.names().next().is_some();
        let (layout, mode) = (layout::default(), Mode::Plain);
        Self { layout, notes, mode, private: None, repository: None, is_found, listing }
    }

    /// The names in `folder` that tell whether it has a pack, and of which layout.
    pub(crate) fn list(site: Site, folder: PathBuf) -> Listing {
        let is_wanted = |name: &str| name == NOTES || name == PROJECT_FILE || layout::claims(name);
        Listing::read(site, folder, is_wanted)
    }

    pub(crate) fn new(listing: Listing, notes: Option<PathBuf>) -> Self {
        let layout = layout::find(&listing);
        let is_found = layout.is_some() || notes.is_some();
        let (layout, mode) = (layout.unwrap_or_else(layout::default), Mode::Plain);
        Self { layout, notes, mode, private: None, repository: None, is_found, listing }
    }

    /// This pack as it will be once its files are in the folder `home`.
    pub(crate) fn moved_to(&self, home: &Path) -> Self {
        let mut moved = self.clone();
        let notes = self.notes.as_ref().and_then(|notes| notes.strip_prefix(self.home()).ok());
        moved.notes = notes.map(|notes| home.join(notes));
        home.clone_into(&mut moved.listing.folder);
        moved
    }

    /// The folder that holds the pack's files. For a shared pack, that is the project's root.
    pub fn home(&self) -> &Path {
        &self.listing.folder
    }

    /// The pack's `.memkit.toml`, or where that would go.
    pub fn settings_file(&self) -> PathBuf {
        self.home().join(PROJECT_FILE)
    }

    /// Where the private entries are, or would go.
    pub fn private(&self) -> Option<&Self> {
        self.private.as_deref()
    }

    /// The private pack, if it has any files.
    pub fn private_in_use(&self) -> Option<&Self> {
        self.private().filter(|private| private.is_found)
    }

    /// This pack, and the private one if it is in use.
    pub fn with_private(&self) -> impl Iterator<Item = (SourceId, &Self)> {
        let private = self.private_in_use().map(|private| (SourceId::Private, private));
        [(SourceId::Project, self)].into_iter().chain(private)
    }

    pub fn is_private(&self, path: &Path) -> bool {
        self.private().is_some_and(|private| path.starts_with(private.home()))
    }

    /// The private pack if `path` is in it, or else this one.
    pub fn owner_of(&self, path: &Path) -> &Self {
        self.private().filter(|private| path.starts_with(private.home())).unwrap_or(self)
    }

    /// Whether the pack has a `.memkit.toml`.
    pub(crate) fn is_configured(&self) -> bool {
        self.listing.has(PROJECT_FILE)
    }

    pub(crate) fn in_mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    /// Whether the evidence for a pack is weak: at most half of a layout's files, or a `memory.md`
    /// that is a page and not an index.
    pub(crate) fn is_doubtful(&self) -> bool {
        // Any folder of notes may have a `diary.md` and a `waiting.md`.
        let is_found = |file: &&PackFile| {
            self.listing.has(&file.name)
                || !self.layout.has_common_names && self.listing.named(&file.name).is_some()
        };
        let found = self.layout.files.iter().filter(is_found).count();
        !self.is_configured()
            && found * 2 <= self.layout.files.len()
            && !self.layout.has_seed()
            && !self.has_real_index()
    }

    /// Whether the pack is doubtful and just one file, other than one such as `WAITING.md`.
    pub(crate) fn is_one_page(&self) -> bool {
        let has_common_file = self.layout.has_common_names && self.notes.is_none();
        self.listing.names().count() == 1 && !has_common_file && self.is_doubtful()
    }

    /// Whether the index is spelled `MEMORY.md`, or has lines that name notes beside it.
    fn has_real_index(&self) -> bool {
        let Some(index) = self.index() else { return false };
        // Some file systems ignore letter case, so only the listing tells the spelling.
        let folder = index.parent().unwrap_or(&index);
        let is_only_lower_case = index.with_file_name("memory.md").exists()
            && disk::entries(folder).all(|entry| entry.file_name() != "MEMORY.md");
        if index.ends_with("MEMORY.md") && !is_only_lower_case {
            return true;
        }
        let parsed = format::parse(Format::Index, "MEMORY.md", &self.site().text_or_empty(&index));
        parsed.items.into_iter().filter_map(|item| item.linked_note).any(|note| !note.contains('/'))
    }

    pub fn site(&self) -> &Site {
        &self.listing.site
    }

    /// Where new entries of `part` go.
    pub fn slot(&self, part: Part) -> Slot {
        match (&self.mode, self.private(), part) {
            (Mode::Team { .. }, _, Part::Waiting) => {
                Slot::ItemFiles(self.slot_for_notes().path().join(ITEMS))
            }
            (Mode::Team { .. }, Some(private), Part::Diary) => private.slot(part),
            (Mode::Team { branch }, Some(private), Part::Handoff | Part::State) => {
                Slot::File(private.handoffs().join(format!("{branch}.md")))
            }
            _ => self.slot_in_layout(part),
        }
    }

    /// Where the layout has `part`. A team's pack keeps there what is from before it was one.
    pub fn slot_in_layout(&self, part: Part) -> Slot {
        let Some(file) = self.layout.file_of(part) else { return self.slot_for_notes() };
        file.slot(part, self.path_of(file))
    }

    pub fn slot_for_notes(&self) -> Slot {
        Slot::NoteFiles(self.notes.clone().unwrap_or_else(|| self.home().join(NOTES)))
    }

    /// Of a private pack, the folder with the handoff of each branch.
    pub(crate) fn handoffs(&self) -> PathBuf {
        self.home().join(HANDOFFS)
    }

    /// Whether a project's pack is in the repository. The private one inside it never is.
    pub fn is_seen_by_git(&self) -> bool {
        self.mode != Mode::Local
    }

    /// Whether two branches must never write to the same file of the pack.
    pub fn avoids_conflicts(&self) -> bool {
        self.mode.is_team()
    }

    /// Whether new diary entries and handoffs go to the private pack.
    pub fn has_private_diary(&self) -> bool {
        self.mode.is_team()
    }

    /// Whether each note gets a line in an index. In a team, every branch would add to that file.
    pub fn keeps_index(&self) -> bool {
        !self.avoids_conflicts()
    }

    /// The folder with a file for each open item, in a team's pack.
    pub fn item_folder(&self) -> Option<PathBuf> {
        self.avoids_conflicts().then(|| self.path(Part::Waiting))
    }

    /// Whether `path` is in a folder where two branches must never write to the same file.
    pub(crate) fn avoids_conflicts_in(&self, path: &Path) -> bool {
        self.avoids_conflicts() && path.starts_with(self.slot_for_notes().path())
    }

    pub fn is_item_file(&self, path: &Path) -> bool {
        self.item_folder().is_some_and(|folder| path.starts_with(folder))
    }

    /// The file that plays `part`, or where it would go.
    pub fn path(&self, part: Part) -> PathBuf {
        self.slot(part).path().to_owned()
    }

    /// Where one of its layout's files is, or would go.
    pub fn path_of(&self, file: &PackFile) -> PathBuf {
        file.chosen.as_ref().map_or_else(|| self.locate(&file.name), |name| self.home().join(name))
    }

    fn locate(&self, name: &str) -> PathBuf {
        if let Some(found) = self.listing.named(name) {
            return found;
        }
        // Some people keep the file with their notes.
        let with_notes = self.notes.as_ref().map(|folder| folder.join(name));
        with_notes.filter(|file| file.exists()).unwrap_or_else(|| self.home().join(name))
    }

    /// The file that says when the entries of the project's `sources` apply, or where it would go.
    pub fn cues_file(&self) -> PathBuf {
        let in_root = self.home().join(cues::FILE);
        match &self.notes {
            Some(notes) if !in_root.exists() => notes.join(cues::FILE),
            _ => in_root,
        }
    }

    /// The private file in which learning passes say when entries apply, or where it would go.
    pub fn tended_file(&self) -> Option<PathBuf> {
        Some(self.private()?.home().join(tended::FILE))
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
            || self.is_private(path)
    }

    /// The file that has a line for each note, if it keeps one.
    pub fn index(&self) -> Option<PathBuf> {
        if self.keeps_index() { self.index_in_notes() } else { None }
    }

    /// The index's path, whether or not the pack maintains one.
    pub fn index_in_notes(&self) -> Option<PathBuf> {
        self.notes.as_deref().map(index_in)
    }

    /// The notes folder, or where it would go. `None` if `memory/` is somebody's source code.
    pub(crate) fn notes_folder(&self) -> Option<PathBuf> {
        if self.notes.is_some() {
            return self.notes.clone();
        }
        let folder = self.home().join(NOTES);
        let mut names = disk::entries(&folder).map(|entry| entry.file_name());
        let is_taken = folder.is_file()
            || names.any(|name| name != ARCHIVE && !name.to_string_lossy().starts_with('.'));
        (!is_taken).then_some(folder)
    }

    /// The folder for obsolete entries.
    pub fn archive(&self) -> PathBuf {
        match self.notes_folder() {
            Some(notes) => notes.join(ARCHIVE),
            None => self.home().join("memory-archive"),
        }
    }

    /// Whether the note at `path`, which an index line names, has moved to the archive. A union
    /// merge can bring such a line back.
    pub fn has_archived(&self, path: &str) -> bool {
        let name = path.rsplit('/').next().unwrap_or(path);
        let file = self.site().root.join(path);
        !file.exists() && self.owner_of(&file).archive().join(name).exists()
    }
}

/// The index of a notes folder in any letter case, or where it would go.
pub(crate) fn index_in(folder: &Path) -> PathBuf {
    let spellings = ["MEMORY.md", "memory.md", "Memory.md", "MEMORY.MD"];
    let found = spellings.iter().map(|name| folder.join(name)).find(|file| paths::is_present(file));
    found.unwrap_or_else(|| folder.join(spellings[0]))
}
