//! What a layout consists of.

use std::path::{Path, PathBuf};

use memkit_core::Kind;

use crate::format::Format;
use crate::format::seed::Section;
use crate::listing::Listing;

/// A job that some file of a pack does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    /// Who the user is.
    Identity,
    Rules,
    /// Terms, and facts about the project.
    Glossary,
    /// Where the work stands.
    State,
    Decisions,
    /// The open items.
    Waiting,
    /// What the last session left for the next.
    Handoff,
    Diary,
}

/// Where the entries of a [`Part`] go.
#[derive(Clone, Debug, PartialEq)]
pub enum Slot {
    /// Each entry gets a file in this folder, and a line in its index.
    NoteFiles(PathBuf),
    /// Each entry gets a file in this folder, which is a list of one item.
    ItemFiles(PathBuf),
    File(PathBuf),
    /// A section of a seed file.
    Section(PathBuf, Section),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// What `init --layout` calls it. Its templates are in a folder of this name.
    pub name: &'static str,
    /// In reading order. A part that none of them plays is kept as notes.
    pub files: Vec<PackFile>,
    pub at_start: AtStart,
    /// Whether any folder might have a file with one of its names, such as `DIARY.md`.
    pub has_common_names: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PackFile {
    /// The canonical spelling. Variants such as `wake_up.md` are found too.
    pub name: String,
    /// The path from the root that the project's settings give it instead.
    pub chosen: Option<String>,
    pub parts: &'static [Part],
    /// How its entries are read. `None` for a file that is only ever shown whole.
    pub format: Option<Format>,
    /// Whether a session starts from this file. `init` creates those that do.
    pub is_read_at_start: bool,
}

/// How the files reach the agent when a session starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AtStart {
    /// The hook gives the handoff, and the gist of the rest.
    Briefed,
    /// The agent's instructions import each file. Where they don't, the hook gives it whole.
    Imported,
}

/// How a layout is recognised. Each has one, which `known.rs` lists.
pub(super) struct Definition {
    /// The layout of a pack that is yet to be made.
    pub new: fn() -> Layout,
    /// Whether a name could be one of its files, in lower case and without `-`, `_` and spaces.
    pub claims: fn(&str) -> bool,
    /// The layout of the pack in a folder, if it is this one.
    pub find: fn(&Listing) -> Option<Layout>,
}

impl Layout {
    pub fn file_of(&self, part: Part) -> Option<&PackFile> {
        self.files.iter().find(|file| file.parts.contains(&part))
    }

    /// Whether the layout needs a notes folder.
    pub fn keeps_notes(&self) -> bool {
        let facts = [Part::Identity, Part::Rules, Part::Glossary, Part::Decisions];
        facts.into_iter().any(|part| self.file_of(part).is_none())
    }

    /// Whether each of its entries can have a file of its own, or be private.
    pub fn suits_teams(&self) -> bool {
        self.at_start == AtStart::Briefed
    }

    /// Whether the state has a file to itself, and isn't a part of the handoff.
    pub fn has_state_file(&self) -> bool {
        self.files.iter().any(|file| file.parts == [Part::State])
    }

    pub fn has_seed(&self) -> bool {
        self.files.iter().any(|file| file.format == Some(Format::Seed))
    }

    /// `self`, if the folder has any of the files that a session starts from.
    pub(super) fn if_any_file_in(self, listing: &Listing) -> Option<Self> {
        let mut at_start = self.files.iter().filter(|file| file.is_read_at_start);
        at_start.any(|file| listing.named(&file.name).is_some()).then_some(self)
    }
}

impl PackFile {
    pub(super) fn new(name: &str, parts: &'static [Part], format: Format) -> Self {
        Self { format: Some(format), ..Self::shown_whole(name, parts) }
    }

    /// A file with an entry of `kind` in each list item.
    pub(super) fn list(name: &str, parts: &'static [Part], kind: Kind) -> Self {
        Self::new(name, parts, Format::List(kind))
    }

    pub(super) fn shown_whole(name: &str, parts: &'static [Part]) -> Self {
        Self { name: name.to_owned(), chosen: None, parts, format: None, is_read_at_start: true }
    }

    /// The slot of `part` in this file, which is at `path`.
    pub(crate) fn slot(&self, part: Part, path: PathBuf) -> Slot {
        if self.format != Some(Format::Seed) {
            return Slot::File(path);
        }
        let section = match part {
            Part::Identity | Part::Rules | Part::Glossary => Section::HowWeWork,
            Part::State | Part::Handoff => Section::State,
            Part::Decisions => Section::Decisions,
            Part::Waiting => Section::Flags,
            Part::Diary => Section::Full,
        };
        Slot::Section(path, section)
    }

    /// Whether the file is appended to, not rewritten. Two versions then merge by keeping both.
    pub fn grows(&self) -> bool {
        self.format.is_some() && self.parts != [Part::State]
    }
}

impl Slot {
    /// The file, or the folder of files.
    pub fn path(&self) -> &Path {
        let (Self::NoteFiles(path)
        | Self::ItemFiles(path)
        | Self::File(path)
        | Self::Section(path, _)) = self;
        path
    }
}
