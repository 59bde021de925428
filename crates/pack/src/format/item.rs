//! What every format's reader returns.

use std::ops::Range;

use memkit_core::{Entry, Moment, Problem};

/// An entry, with its place and context in its file.
#[derive(Clone, Debug, Default)]
pub struct Item {
    pub entry: Entry,
    /// The byte range of its whole lines.
    pub span: Range<usize>,
    /// For an index line, the path of the note that it names.
    pub linked_note: Option<String>,
    /// When a diary entry was written, borrowed from its neighbour if it has no full date.
    pub moment: Moment,
    pub weight: Weight,
    /// For a row, the bytes of its table's two header lines.
    pub header: Option<Range<usize>>,
    /// The first byte of the item that it is nested in.
    pub parent: Option<usize>,
    /// Set if the item may have been misread. `tidy` then leaves it alone, and `doctor` reports it.
    pub doubt: Option<Problem>,
}

/// How much a decision matters. When a seed file is full, the minor ones leave it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Weight {
    #[default]
    Minor,
    Major,
}

#[derive(Debug, Default)]
pub struct Parsed {
    /// In the order of the file, but diary entries oldest first.
    pub items: Vec<Item>,
    pub problems: Vec<Problem>,
}

impl Parsed {
    pub(super) fn extend(&mut self, other: Self) {
        self.items.extend(other.items);
        self.problems.extend(other.problems);
    }
}
