//! A [`Block`]: the lines of one item, whatever form it was written in.

use std::ops::Range;
use std::rc::Rc;

use crate::syntax::bullet::Tick;

#[derive(Clone, Debug, Default)]
pub struct Block<'a> {
    /// The number of its first line.
    pub line: usize,
    pub last_line: usize,
    /// The bytes of its whole lines.
    pub span: Range<usize>,
    /// Without its bullet and check box, and with its further lines moved left.
    pub text: String,
    /// `None` if it has no check box.
    pub tick: Option<Tick>,
    pub shape: Shape,
    /// The width of the white space before its first line.
    pub indent: usize,
    /// The headings that it stands under, the outermost first and the file's title aside. Last
    /// comes a line that announces it, such as `Before the release:`.
    pub above: Rc<[&'a str]>,
    /// For a row, the bytes of its table's two header lines.
    pub header: Option<Range<usize>>,
    /// The nearest heading above it, the file's title aside.
    pub heading: &'a str,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Shape {
    #[default]
    Bullet,
    /// A line or a paragraph with no bullet.
    Plain,
    /// A row of a table.
    Row,
    /// A heading and all under it.
    Section,
}

/// What the blocks are, which decides where a heading or a bare line starts one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    /// A heading only ever names a group.
    Notes,
    /// A heading with a date and some words is a block.
    Decisions,
    /// A long bare line is not taken to go on in the next.
    OpenItems,
    /// One short account of each session.
    Sessions,
}

/// Stands where `tidy` has taken the last item out of a list. Without it, the words that introduced
/// the list would be read as items.
pub const EMPTY_LIST: &str = "<!-- items go here -->";
