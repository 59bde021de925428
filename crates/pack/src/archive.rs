//! The files of the archive that gather entries. An archived note keeps a file of its own.

use memkit_core::{Kind, hash};
use strum::VariantArray;

use crate::format::Format;

#[derive(Clone, Copy, Debug, PartialEq, VariantArray)]
pub enum Archive {
    Diary,
    Handoffs,
    Items,
    Decisions,
    Notes,
}

impl Archive {
    /// The glob for all of these files, for `.gitattributes`.
    pub const PATTERN: &str = "old-*.md";

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Diary => "old-diary.md",
            Self::Handoffs => "old-handoffs.md",
            Self::Items => "old-items.md",
            Self::Decisions => "old-decisions.md",
            Self::Notes => "old-notes.md",
        }
    }

    /// Where the entries of a kind go.
    pub fn of(kind: Kind) -> Self {
        match kind {
            Kind::Waiting => Self::Items,
            Kind::Decision => Self::Decisions,
            Kind::Diary => Self::Diary,
            Kind::Note | Kind::Observation | Kind::Conversation => Self::Notes,
        }
    }

    /// The name of a file that holds just `text`, such as `old-items.5c1f09e2.md`. Two branches
    /// that archive the same text then add the same file, and otherwise two.
    pub(crate) fn name_for(self, text: &str) -> String {
        self.file_name().replace(".md", &format!(".{:08x}.md", hash(text) as u32))
    }

    pub fn named(name: &str) -> Option<Self> {
        let plain = format!("{}.md", name.split('.').next()?);
        Self::VARIANTS.iter().copied().find(|archive| archive.file_name() == plain)
    }

    pub(crate) fn format(self) -> Format {
        match self {
            Self::Diary | Self::Handoffs => Format::Diary,
            Self::Items => Format::List(Kind::Waiting),
            Self::Decisions => Format::List(Kind::Decision),
            Self::Notes => Format::List(Kind::Note),
        }
    }

    /// What a new file starts with.
    pub(crate) fn heading(self) -> &'static str {
        match self {
            Self::Diary => "# Old diary entries\n",
            Self::Handoffs => "# Old handoffs\n",
            Self::Items => "# Old items\n\n## Done\n",
            Self::Decisions => "# Old decisions\n",
            Self::Notes => "# Old notes\n",
        }
    }
}
