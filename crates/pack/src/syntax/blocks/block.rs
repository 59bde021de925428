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
    /// Its text, without the bullet, the check box and the indent of further lines.
    pub text: String,
    /// `None` if it has no check box.
    pub tick: Option<Tick>,
    pub shape: Shape,
    /// The width of the white space before its first line.
    pub indent: usize,
    /// The enclosing headings, the outermost first and without the file's title. A caption such as
    /// `Before the release:` comes last.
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
pub enum ListKind {
    /// A heading only ever names a group.
    Notes,
    /// A heading with a date and some words is a block.
    Decisions,
    /// A long line without a bullet is not taken to wrap onto the next.
    OpenItems,
    /// One short account of each session.
    Sessions,
}

/// The placeholder that `tidy` leaves for an emptied list. Without it, the list's introduction
/// would be read as items.
pub const EMPTY_LIST: &str = "<!-- items go here -->";
