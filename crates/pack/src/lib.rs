//! Markdown to entries and back: find the pack, read each layout, edit in place, write atomically.
//!
//! Internal to memkit: nothing here is a stable interface. Readers and editors work on text with
//! `\n` line ends; [`draft`] restores each file's own on the way out.

pub mod blocks;
pub mod diary;
pub mod draft;
mod fields;
pub mod front_matter;
pub mod handoff;
pub mod imports;
pub mod index;
pub mod items;
mod layout;
pub mod lines;
pub mod note;
mod project;
pub mod scan;
pub mod seed;
mod waiting;

use std::ops::Range;

use memkit_core::{Entry, Problem};

pub use layout::{Archive, Layout, Part, Role, SEVEN};
pub use project::{Checkout, Project};

/// An entry, and what the file says of it besides.
#[derive(Clone, Debug, Default)]
pub struct Item {
    pub entry: Entry,
    /// The bytes of the whole lines that it takes.
    pub span: Range<usize>,
    /// Whether it is a note with a file to itself.
    pub is_file: bool,
    /// For an index line, the source of the note that it names.
    pub points_to: Option<String>,
    /// For a diary entry, minutes since 1970, borrowed from its neighbour if it has no full date.
    pub moment: u32,
    /// For a decision, whether it is a major one.
    pub major: bool,
}

#[derive(Debug, Default)]
pub struct Parsed {
    /// In the order of the file, but diary entries oldest first.
    pub items: Vec<Item>,
    pub problems: Vec<Problem>,
}

impl Parsed {
    fn extend(&mut self, other: Self) {
        self.items.extend(other.items);
        self.problems.extend(other.problems);
    }
}

/// Reads the entries of the file `source`.
pub fn parse(role: Role, source: &str, text: &str) -> Parsed {
    let lines = || lines::scan(text);
    match role {
        Role::Note => note::parse(source, text),
        Role::Index if note::stem(source).eq_ignore_ascii_case("index") => {
            index::parse_with_note(source, text)
        }
        Role::Index => index::parse(source, &lines()),
        Role::Diary => diary::parse(source, &lines()),
        Role::List(kind) => items::parse(source, &lines(), kind),
        Role::Seed => seed::parse(source, text),
    }
}

/// What `link`, as written in the file `source`, leads to. Nothing is opened.
pub fn linked(source: &str, link: &str) -> String {
    let folder = std::path::Path::new(source).parent().unwrap_or("".as_ref());
    memkit_core::paths::slashed(&memkit_core::paths::normalize(&folder.join(link)))
}

/// A mark for the end of text that we append. Git's union merge keeps one copy of a last line that
/// both sides added, so no two additions may end alike.
fn end_mark() -> String {
    use std::hash::{BuildHasher, RandomState};
    format!("<!-- id:{:06x} -->", RandomState::new().hash_one(0) >> 40)
}
