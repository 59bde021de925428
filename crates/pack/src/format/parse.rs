//! The formats, and the way from each to its reader.

use memkit_core::secrets::Cleared;
use memkit_core::{Entry, Kind, limits};

use super::item::Parsed;
use super::{diary, index, list, note, seed};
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
}

impl Format {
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
    }
}

/// Like [`parse`], for entries that are to be shown or stored: their secrets are masked.
pub fn parse_masked(format: Format, path: &str, text: &str) -> Parsed {
    let mut parsed = parse(format, path, text);
    let cleared = Cleared::by(text);
    for item in &mut parsed.items {
        item.entry.mask_secrets(&cleared);
    }
    for problem in &mut parsed.problems {
        problem.message = cleared.mask(&problem.message).into_owned();
    }
    parsed
}

/// The note that the entry of an index line links to, if it does. The line is parsed again.
pub fn note_named_by(line: &Entry) -> Option<String> {
    parse(Format::Index, &line.id.path, &line.body).items.pop()?.points_to
}
