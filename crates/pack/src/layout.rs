//! The three layouts, and which file plays which part in each.

use memkit_core::Kind;

use crate::format::Format;

#[derive(Clone, Debug, PartialEq)]
pub enum Layout {
    Five,
    Seven,
    /// With the name of its `mem_<name>.md`.
    Seed(String),
}

/// A job that some file of a pack does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Identity,
    Rules,
    Glossary,
    State,
    Decisions,
    Waiting,
    Handoff,
    Diary,
}

/// The files of `seven`, in reading order.
pub const SEVEN: [(Part, &str); 7] = [
    (Part::Identity, "01-role.md"),
    (Part::Rules, "02-rules.md"),
    (Part::Glossary, "03-glossary.md"),
    (Part::State, "04-state.md"),
    (Part::Decisions, "05-decisions.md"),
    (Part::Waiting, "06-open-loops.md"),
    (Part::Handoff, "07-handoff.md"),
];

impl Layout {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Five => "five",
            Self::Seven => "seven",
            Self::Seed(_) => "seed",
        }
    }

    /// The usual name of the file that plays `part`. In `five`, facts are in the notes folder.
    pub(crate) fn file(&self, part: Part) -> &str {
        match (self, part) {
            (Self::Seed(file), _) => file,
            (_, Part::Diary) => "DIARY.md",
            (Self::Five, Part::Waiting) => "WAITING.md",
            (Self::Five, _) => "WAKE-UP.md",
            (Self::Seven, _) => SEVEN.iter().find(|file| file.0 == part).map_or("", |file| file.1),
        }
    }

    /// The parts whose files hold entries, and how each is read.
    pub fn roles(&self) -> &'static [(Part, Format)] {
        const LISTS: [(Part, Format); 7] = [
            (Part::Identity, Format::List(Kind::Note)),
            (Part::Rules, Format::List(Kind::Note)),
            (Part::Glossary, Format::List(Kind::Note)),
            (Part::State, Format::List(Kind::Note)),
            (Part::Decisions, Format::List(Kind::Decision)),
            (Part::Waiting, Format::List(Kind::Waiting)),
            (Part::Diary, Format::Diary),
        ];
        match self {
            Self::Five => &LISTS[5..],
            Self::Seven => &LISTS,
            Self::Seed(_) => &[(Part::Rules, Format::Seed)],
        }
    }
}

/// The files of the archive that gather entries. An archived note keeps a file of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Archive {
    Diary,
    Handoffs,
    Items,
    Decisions,
    Notes,
}

impl Archive {
    pub const ALL: [Self; 5] =
        [Self::Diary, Self::Handoffs, Self::Items, Self::Decisions, Self::Notes];

    pub fn file(self) -> (&'static str, Format) {
        match self {
            Self::Diary => ("old-diary.md", Format::Diary),
            Self::Handoffs => ("old-handoffs.md", Format::Diary),
            Self::Items => ("old-items.md", Format::List(Kind::Waiting)),
            Self::Decisions => ("old-decisions.md", Format::List(Kind::Decision)),
            Self::Notes => ("old-notes.md", Format::List(Kind::Note)),
        }
    }
}
