//! What every format's reader returns.

use std::ops::Range;

use memkit_core::{Entry, Moment, Problem};

/// An entry, and what the file says of it besides.
#[derive(Clone, Debug, Default)]
pub struct Item {
    pub entry: Entry,
    /// The bytes of the whole lines that it takes.
    pub span: Range<usize>,
    /// For an index line, the path of the note that it names.
    pub points_to: Option<String>,
    /// When a diary entry was written, borrowed from its neighbour if it has no full date.
    pub moment: Moment,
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
    pub(crate) fn extend(&mut self, other: Self) {
        self.items.extend(other.items);
        self.problems.extend(other.problems);
    }
}

/// A mark for the end of text that we append. Git's union merge keeps one copy of a last line that
/// both sides added, so no two additions may end alike.
pub(crate) fn end_mark() -> String {
    use std::hash::{BuildHasher, RandomState};
    format!("<!-- id:{:06x} -->", RandomState::new().hash_one(0) >> 40)
}
