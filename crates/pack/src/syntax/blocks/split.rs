//! Walks through the lines and gathers them into blocks.

use std::ops::Range;
use std::rc::Rc;

use memkit_core::{dates, text};

use super::block::{Block, EMPTY_LIST, ListKind, Shape};
use super::boundaries::{NESTING, continues, heads_block, indent};
use super::outline::{Outline, is_caption};
use super::table::{self, Table};
use crate::syntax::bullet::{BoxedText, Tick, bullet, check_box};
use crate::syntax::lines::{Class, Line, is_conflict_marker};
use crate::syntax::record::RecordPart;

/// The blocks in `lines`. Empty ones are dropped, unless they have a check box.
pub fn split<'a>(lines: &[Line<'a>], holds: ListKind) -> Vec<Block<'a>> {
    let mut blocks = Splitter::run(lines, holds).blocks;
    blocks.retain(|block| block.tick.is_some() || !block.text.trim().is_empty());
    blocks
}

/// The headings and the caption that a block after `lines` would be under.
pub(crate) fn above_end<'a>(lines: &[Line<'a>], holds: ListKind) -> Rc<[&'a str]> {
    Splitter::run(lines, holds).outline.above()
}

struct Splitter<'a> {
    holds: ListKind,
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
    fn run(lines: &[Line<'a>], holds: ListKind) -> Self {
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
                    let empty = BoxedText { tick: Some(Tick::Ticked), mark: "", text: "" };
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

    /// Whether a heading continues the open section. An undated `### Reasons` continues
    /// `## Use Postgres`, and so does `## Rationale` unless the section has one already.
    fn joins_section(&mut self, line: &Line, level: usize) -> bool {
        let Open::Section { level: open_level } = self.open else { return false };
        if self.holds == ListKind::Decisions
            && let Some(part) = line.record_part()
            && !self.parts.contains(&part)
        {
            self.parts.push(part);
            return true;
        }
        let is_an_item =
            self.holds == ListKind::OpenItems && check_box(line.title()).tick.is_some();
        level > open_level && dates::find(line.text).is_none() && !is_an_item
    }

    fn take_heading(&mut self, line: &Line<'a>, level: usize, below: &[Line]) {
        self.table = None;
        if level > 1 && heads_block(line.title(), below, self.holds) {
            self.open = Open::Section { level };
            self.parts = Vec::from_iter(RecordPart::named(line.title()));
            self.outline.enter(level, None);
            self.start(line, Shape::Section, check_box(&text::strip_ansi(line.title())));
            // The check boxes under the heading are items of their own.
            self.outline.enter(level, (self.holds == ListKind::OpenItems).then(|| line.title()));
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

    fn take_plain(&mut self, line: &Line<'a>, content: BoxedText) {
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
        self.start(line, Shape::Row, BoxedText { tick, mark: "", text: &text }).header = header;
    }

    fn start(&mut self, line: &Line, shape: Shape, content: BoxedText) -> &mut Block<'a> {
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
    let nesting = if block.shape == Shape::Bullet { block.indent + NESTING } else { 0 };
    let spaces = line.text.len() - line.text.trim_start_matches([' ', '\t']).len();
    block.text += &"\n".repeat(blanks + 1);
    // In the text, only a `#` tells a heading.
    if line.is_underlined() {
        block.text += "### ";
    }
    block.text += &text::strip_ansi(&line.text[nesting.min(spaces)..]);
    block.span.end = line.end;
    block.last_line = line.number;
}
