//! A [`Block`]: the lines of one item, whatever form it was written in.

use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Block<'a> {
    /// The number of its first line.
    pub line: usize,
    pub last_line: usize,
    /// The bytes of its whole lines.
    pub span: Range<usize>,
    /// Without its bullet and check box, and with its further lines moved left.
    pub text: String,
    /// `None` if it has no check box.
    pub ticked: Option<bool>,
    pub shape: Shape,
    /// The nearest heading above it, the file's title aside.
    pub heading: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// With its indent.
    Bullet(usize),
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
