//! An entry's identity: its source, its file, and its lines in that file.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EntryId {
    pub source: SourceId,
    /// The file: from the project's root if it is inside, otherwise absolute. A conversation has
    /// `session/` and its id here.
    pub path: String,
    pub extent: Extent,
}

/// Where entries come from, by precedence: of two copies of a note, the earlier source's is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Serialize, Deserialize)]
pub enum SourceId {
    /// The pack that commands write to.
    #[default]
    Project,
    /// What the user keeps about this project for themselves, outside the repository.
    Private,
    /// The copies of what this clone has saved on its other branches, or in its other worktrees.
    Branch,
    /// The user's own pack, as every project sees it.
    Global,
    /// The notes that the agent keeps by itself.
    AgentMemory,
    /// The repository's own documents, under `sources` in its `.memkit.toml`.
    Documents,
    /// A folder or a file under `sources` in the user's config.
    Listed,
    Archive,
    Profile,
    Conversations,
}

/// How much of its file an entry takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Serialize, Deserialize)]
pub enum Extent {
    /// The whole file, as for a note.
    #[default]
    File,
    /// These lines, counted from 1.
    Lines { first: usize, last: usize },
}

/// What the path of a conversation starts with.
pub(crate) const SESSION_PREFIX: &str = "session/";

impl SourceId {
    /// Whether this is the project's pack, or the private one beside it.
    pub fn is_pack(self) -> bool {
        matches!(self, Self::Project | Self::Private)
    }
}

impl EntryId {
    /// An entry of the project. Whoever reads another source sets `source`.
    pub fn new(path: impl Into<String>, extent: Extent) -> Self {
        Self { source: SourceId::Project, path: path.into(), extent }
    }

    /// The conversation `session`, or a part of its transcript.
    pub fn of_session(session: &str, extent: Extent) -> Self {
        Self { source: SourceId::Conversations, path: format!("{SESSION_PREFIX}{session}"), extent }
    }

    /// The entry's first line.
    pub fn line(&self) -> usize {
        match self.extent {
            Extent::File => 1,
            Extent::Lines { first, .. } => first,
        }
    }

    pub fn is_whole_file(&self) -> bool {
        self.extent == Extent::File
    }
}

impl Extent {
    pub fn line(line: usize) -> Self {
        Self::Lines { first: line, last: line }
    }

    pub fn contains(self, line: usize) -> bool {
        match self {
            Self::File => line >= 1,
            Self::Lines { first, last } => (first..=last).contains(&line),
        }
    }
}

/// The id as commands accept it: `memory/use-pnpm.md`, or `DIARY.md:12` for a part of a file.
impl fmt::Display for EntryId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.extent {
            Extent::File | Extent::Lines { first: 0, .. } => f.write_str(&self.path),
            Extent::Lines { first, .. } => write!(f, "{}:{first}", self.path),
        }
    }
}
