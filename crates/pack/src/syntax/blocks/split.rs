//! Walks through the lines and gathers them into blocks.

use std::ops::Range;
use std::rc::Rc;

use memkit_core::{dates, text};

use super::block::{Block, EMPTY_LIST, Holds, Shape};
use super::boundaries::{NESTING, continues, heads_block, indent};
use super::outline::{Outline, is_caption};
use super::table::{self, Table};
use crate::syntax::bullet::{Boxed, Tick, bullet, check_box};
use crate::syntax::lines::{Class, Line, is_conflict_marker};
use crate::syntax::record::RecordPart;

/// The blocks in `lines`. Only one with a box may have no text.
pub fn split<'a>(lines: &[Line<'a>], holds: Holds) -> Vec<Block<'a>> {
    let mut blocks = Splitter::over(lines, holds).blocks;
    blocks.retain(|block| block.tick.is_some() || !block.text.trim().is_empty());
    blocks
}

/// What a block that came after `lines` would stand under.
pub(crate) fn above_end<'a>(lines: &[Line<'a>], holds: Holds) -> Rc<[&'a str]> {
    Splitter::over(lines, holds).outline.above()
}

struct Splitter<'a> {
    holds: Holds,
    blocks: Vec<Block<'a>>,
    open: Open,
    outline: Outline<'a>,
    /// The table that the last line belongs to, and the bytes of its header.
    table: Option<(Table, Range<usize>)>,
    /// The parts of a decision record that the last block has so far.
    parts: Vec<RecordPart>,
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
    fn over(lines: &[Line<'a>], holds: Holds) -> Self {
        let mut splitter = Self {
            holds,
            blocks: Vec::new(),
            open: Open::Nothing,
            outline: Outline::default(),
            table: None,
            parts: Vec::new(),
        };
        let mut blanks = 0;
        for (at, line) in lines.iter().enumerate() {
            match line.class {
                Class::Hidden if line.text == EMPTY_LIST => {
                    splitter.open = Open::Nothing;
                    let empty = Boxed { tick: Some(Tick::Ticked), mark: "", text: "" };
                    splitter.start(line, Shape::Bullet, empty);
                }
                Class::Hidden => {}
                Class::Blank => blanks += 1,
                Class::Heading(_) | Class::Text | Class::Fenced => {
                    splitter.take(line, blanks, &lines[at + 1..]);
                    blanks = 0;
                }
            }
        }
        splitter
    }

    /// Takes a line with words on it, which has `blanks` empty lines above it.
    fn take(&mut self, line: &Line<'a>, blanks: usize, below: &[Line]) {
        if let Class::Heading(level) = line.class
            && !self.joins_section(line, level)
        {
            self.take_heading(line, level, below);
        } else if self.open != Open::Nothing
            && let Some(block) = self.blocks.last_mut()
            && continues(block, line, blanks, self.holds)
        {
            append(block, line, blanks);
        } else {
            self.take_first_line(line, blanks, below);
        }
    }

    /// `### Reasons` is part of the open section `## Use Postgres`. With a date it would not be. So
    /// is `## Rationale`, unless the section has one already.
    fn joins_section(&mut self, line: &Line, level: usize) -> bool {
        let Open::Section { level: own } = self.open else { return false };
        if self.holds == Holds::Decisions
            && let Some(part) = line.record_part()
            && !self.parts.contains(&part)
        {
            self.parts.push(part);
            return true;
        }
        let is_an_item = self.holds == Holds::OpenItems && check_box(line.title()).tick.is_some();
        level > own && dates::find(line.text).is_none() && !is_an_item
    }

    fn take_heading(&mut self, line: &Line<'a>, level: usize, below: &[Line]) {
        self.table = None;
        if level > 1 && heads_block(line.title(), below, self.holds) {
            self.open = Open::Section { level };
            self.parts = Vec::from_iter(RecordPart::named(line.title()));
            self.outline.enter(level, None);
            self.start(line, Shape::Section, check_box(&text::strip_ansi(line.title())));
            // The boxes under it are items of their own.
            self.outline.enter(level, (self.holds == Holds::OpenItems).then(|| line.title()));
            return;
        }
        self.open = Open::Nothing;
        let is_file_title = level == 1 && self.blocks.is_empty();
        self.outline.enter(level, (!is_file_title).then(|| line.title()));
    }

    /// Takes a line that is no heading and belongs to no block above it.
    fn take_first_line(&mut self, line: &Line<'a>, blanks: usize, below: &[Line]) {
        // Text copied from a web page has no-break spaces.
        let plain = text::strip_ansi(line.text).replace('\u{a0}', " ");
        let text = plain.trim();
        let rule = below.first().filter(|next| table::is_header_rule(next.text));
        let is_row =
            text.starts_with('|') || self.table.is_some() && blanks == 0 && text.contains('|');

        self.open = Open::Nothing;
        if table::is_header_rule(text) || is_conflict_marker(text) {
            return;
        }
        if let Some(rule) = rule
            && text.contains('|')
        {
            self.table = Some((Table::with_header(text), line.start..rule.end));
        } else if table::is_rule(text) {
            self.outline.set_caption(None);
        } else if is_row {
            self.take_row(line, text);
        } else if let Some(item) = bullet(text) {
            self.open = Open::Item;
            self.table = None;
            self.start(line, Shape::Bullet, check_box(item));
        } else {
            self.open = Open::Item;
            self.table = None;
            self.take_plain(line, check_box(text));
        }
    }

    fn take_plain(&mut self, line: &Line<'a>, content: Boxed) {
        let is_caption = content.tick.is_none() && is_caption(content.text);
        if is_caption {
            self.outline.set_caption(None);
        }
        self.start(line, Shape::Plain, content);
        if is_caption {
            self.outline.set_caption(Some(line.text.trim()));
        }
    }

    fn take_row(&mut self, line: &Line, row: &str) {
        let header = self.table.as_ref().map(|(_, header)| header.clone());
        let (tick, text) = match &self.table {
            Some((table, _)) => table.read(row),
            None => Table::default().read(row),
        };
        self.start(line, Shape::Row, Boxed { tick, mark: "", text: &text }).header = header;
    }

    fn start(&mut self, line: &Line, shape: Shape, content: Boxed) -> &mut Block<'a> {
        self.blocks.push_mut(Block {
            line: line.number,
            last_line: line.number,
            span: line.start..line.end,
            text: content.text.to_owned(),
            tick: content.tick,
            shape,
            indent: indent(line.text),
            above: self.outline.above(),
            header: None,
            heading: self.outline.heading(),
        })
    }
}

/// Adds `line` and the `blanks` above it to `block`, less the indent that ties it to a bullet.
fn append(block: &mut Block, line: &Line, blanks: usize) {
    let tie = if block.shape == Shape::Bullet { block.indent + NESTING } else { 0 };
    let spaces = line.text.len() - line.text.trim_start_matches([' ', '\t']).len();
    block.text += &"\n".repeat(blanks + 1);
    // In the text, only a `#` tells a heading.
    if line.is_underlined() {
        block.text += "### ";
    }
    block.text += &text::strip_ansi(&line.text[tie.min(spaces)..]);
    block.span.end = line.end;
    block.last_line = line.number;
}
