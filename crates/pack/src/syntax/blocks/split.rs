//! Walks through the lines and gathers them into blocks.

use memkit_core::dates;

use super::block::{Block, Holds, Shape};
use super::boundaries::{NESTING, continues, heads_block, indent};
use super::table;
use crate::syntax::bullet::{Boxed, bullet, check_box};
use crate::syntax::lines::{Class, Line, is_conflict_marker};

/// The blocks in `lines` that hold any text.
pub fn split<'a>(lines: &[Line<'a>], holds: Holds) -> Vec<Block<'a>> {
    let mut splitter = Splitter::new(holds);
    let mut blanks = 0;
    for (at, line) in lines.iter().enumerate() {
        match line.class {
            Class::Hidden => {}
            Class::Blank => blanks += 1,
            Class::Heading(_) | Class::Text | Class::Fenced => {
                splitter.take(line, blanks, &lines[at + 1..]);
                blanks = 0;
            }
        }
    }

    let mut blocks = splitter.blocks;
    blocks.retain(|block| !block.text.trim().is_empty());
    blocks
}

struct Splitter<'a> {
    holds: Holds,
    blocks: Vec<Block<'a>>,
    open: Open,
    /// The name of the group that new blocks belong to.
    heading: &'a str,
    /// The header of the latest table.
    columns: Vec<String>,
}

/// Whether more lines may join the last block.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    Nothing,
    Item,
    /// A block whose title is a heading of this level.
    Section {
        level: usize,
    },
}

impl<'a> Splitter<'a> {
    fn new(holds: Holds) -> Self {
        Self { holds, blocks: Vec::new(), open: Open::Nothing, heading: "", columns: Vec::new() }
    }

    /// Takes a line with words on it, which has `blanks` empty lines above it.
    fn take(&mut self, line: &Line<'a>, blanks: usize, below: &[Line]) {
        if let Class::Heading(level) = line.class
            && !self.is_subheading(line, level)
        {
            self.take_heading(line, level, below);
        } else if self.open != Open::Nothing
            && let Some(block) = self.blocks.last_mut()
            && continues(block, line, blanks, self.holds)
        {
            append(block, line, blanks);
        } else {
            self.take_first_line(line, below);
        }
    }

    /// `### Reasons` is part of the open section `## Use Postgres`. With a date it would not be.
    fn is_subheading(&self, line: &Line, level: usize) -> bool {
        matches!(self.open, Open::Section { level: own } if level > own)
            && dates::find(line.text).is_none()
    }

    fn take_heading(&mut self, line: &Line<'a>, level: usize, below: &[Line]) {
        if level > 1 && heads_block(line.title(), below, self.holds) {
            self.open = Open::Section { level };
            self.start(line, Shape::Section, check_box(line.title()));
            return;
        }

        self.open = Open::Nothing;
        let is_file_title = level == 1 && self.blocks.is_empty();
        self.heading = if is_file_title { "" } else { line.title() };
    }

    /// Takes a line that is no heading and belongs to no block above it.
    fn take_first_line(&mut self, line: &Line, below: &[Line]) {
        // Text copied from a web page has no-break spaces.
        let plain = line.text.replace('\u{a0}', " ");
        let text = plain.trim();

        if table::is_rule(text) || is_conflict_marker(text) {
            self.open = Open::Nothing;
        } else if text.starts_with('|') {
            self.open = Open::Nothing;
            self.take_row(line, text, below);
        } else if let Some(item) = bullet(text) {
            self.open = Open::Item;
            self.start(line, Shape::Bullet(indent(line.text)), check_box(item));
        } else {
            self.open = Open::Item;
            self.start(line, Shape::Plain, check_box(text));
        }
    }

    fn take_row(&mut self, line: &Line, row: &str, below: &[Line]) {
        if below.first().is_some_and(|next| table::is_header_rule(next.text)) {
            self.columns = table::cells(row);
        } else {
            let text = table::row_text(&self.columns, row);
            self.start(line, Shape::Row, Boxed { ticked: None, text: &text });
        }
    }

    fn start(&mut self, line: &Line, shape: Shape, content: Boxed) {
        self.blocks.push(Block {
            line: line.number,
            last_line: line.number,
            span: line.start..line.end,
            text: content.text.to_owned(),
            ticked: content.ticked,
            shape,
            heading: self.heading,
        });
    }
}

/// Adds `line` and the `blanks` above it to `block`, less the indent that ties it to a bullet.
fn append(block: &mut Block, line: &Line, blanks: usize) {
    let tie = if let Shape::Bullet(indent) = block.shape { indent + NESTING } else { 0 };
    let spaces = line.text.len() - line.text.trim_start_matches([' ', '\t']).len();

    block.text += &"\n".repeat(blanks + 1);
    block.text += &line.text[tie.min(spaces)..];
    block.span.end = line.end;
    block.last_line = line.number;
}
