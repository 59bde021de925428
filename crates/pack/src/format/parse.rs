//! The file formats, and the dispatch to each one's parser.

use memkit_core::secrets::Allowlist;
use memkit_core::{Entry, Kind, limits};

use super::item::Parsed;
use super::seed::{Section, SeedFile};
use super::{diary, document, finished, handoff, index, list, note, seed};
use crate::syntax::lines;

/// How a file is read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    /// The whole file is one entry.
    Note,
    /// Links to notes, and facts between them.
    Index,
    /// Dated entries.
    Diary,
    /// One entry of this kind for each item.
    List(Kind),
    /// One file with a section for each part of a pack.
    Seed,
    /// The whole file is what the last session left.
    Handoff,
    /// A handoff in its section of a seed file.
    HandoffInSeed,
    /// A file of the archive, for the items of this kind that it has as finished.
    Finished(Kind),
    /// Written for people or for another tool: one entry, or one for each section.
    Document,
    /// The cues and triggers that the pack adds to documents. This file has no entries itself.
    Cues,
    /// The cues and triggers that learning passes have added. This has no entries either.
    Tended,
}

impl Format {
    /// A number that is unique to each format.
    pub(crate) fn number(self) -> u64 {
        match self {
            Self::Note => 0,
            Self::Index => 1,
            Self::Diary => 2,
            Self::Seed => 3,
            Self::Handoff => 4,
            Self::HandoffInSeed => 5,
            Self::Document => 6,
            Self::Cues => 7,
            Self::Tended => 8,
            Self::List(kind) => 0x10 + kind as u64,
            Self::Finished(kind) => 0x20 + kind as u64,
        }
    }

    /// The most bytes that such a file may have.
    pub fn limit(self) -> u64 {
        if self == Self::Note { limits::NOTE_BYTES } else { limits::LIST_BYTES }
    }
}

/// Reads the entries in `text`. `path` is the file's, as their ids will have it.
pub fn parse(format: Format, path: &str, text: &str) -> Parsed {
    match format {
        Format::Note => note::parse(path, text),
        Format::Index if note::stem(path).eq_ignore_ascii_case("index") => {
            index::parse_with_note(path, text)
        }
        Format::Index => index::parse(path, &lines::scan(text)),
        Format::Diary => diary::parse(path, &lines::scan(text)),
        Format::List(kind) => list::parse(path, &lines::scan(text), kind),
        Format::Seed => seed::parse(path, text),
        Format::Handoff => handoff::parse(path, &lines::scan(text)),
        Format::HandoffInSeed => handoff::parse(path, SeedFile::new(text).lines(Section::State)),
        Format::Finished(kind) => finished::parse(path, text, kind),
        Format::Document => document::parse(path, text),
        Format::Cues | Format::Tended => Parsed::default(),
    }
}

/// Like [`parse`], for entries that are to be shown or stored: their secrets are masked.
pub fn parse_masked(format: Format, path: &str, text: &str) -> Parsed {
    let mut parsed = parse(format, path, text);
    let allowlist = Allowlist::of_file(text);
    for item in &mut parsed.items {
        item.entry.mask_secrets(&allowlist);
    }
    for problem in &mut parsed.problems {
        problem.message = allowlist.mask(&problem.message).into_owned();
    }
    parsed
}

/// The note that the entry of an index line links to, if it does. The line is parsed again.
pub fn note_linked_by(line: &Entry) -> Option<String> {
    parse(Format::Index, &line.id.path, &line.body).items.pop()?.linked_note
}
