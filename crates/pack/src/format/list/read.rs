//! Reads a whole list, with the rules that depend on more than one item.

use std::collections::{HashMap, HashSet};
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use memkit_core::dates::Order;
use memkit_core::{Entry, Extent, Fingerprint, Kind, Problem, Status, text};

use super::headings::Above;
use super::read_item::{ReadContext, read};
use crate::format::item::{Item, Parsed};
use crate::syntax::blocks::{self, Block, ListKind, Shape};
use crate::syntax::fields::{FieldKey, Fields};
use crate::syntax::lines::Line;

/// An item's group names this many of the items that it is nested in.
const MAX_PARENTS: usize = 4;

/// An item that others may be nested in.
struct Parent {
    indent: usize,
    start: usize,
    title: String,
}

pub(crate) fn parse(path: &str, lines: &[Line], kind: Kind) -> Parsed {
    let blocks = blocks::split(lines, holds(kind));
    let order = Order::of(lines.iter().map(|line| line.text));
    let style = ListStyle::of(&blocks, lines);

    let mut parsed = Parsed::default();
    // The latest item that is a heading. The check boxes under it are its children.
    let mut section: Option<&Block> = None;
    for group in blocks.chunk_by(|first, second| Rc::ptr_eq(&first.above, &second.above)) {
        let above = Above::new(&group[0].above, group[0].heading);
        let mut parents: Vec<Parent> = Vec::new();
        for block in group {
            parents.retain(|parent| parent.indent < block.indent);
            let is_prose = kind == Kind::Waiting && style.is_prose(block, &parents);
            if is_prose && is_only_links(&block.text) {
                continue;
            }
            let kind = if is_prose { Kind::Note } else { kind };
            let context = ReadContext { path, kind, order, above: &above };
            let Some(mut item) = read(block, &context, &mut parsed.problems) else { continue };

            if is_prose {
                item.entry.status = Status::Final;
                item.doubt = misread_item(&item.entry);
            }
            nest(&mut item, &parents);
            section = section.filter(|section| is_under(block, section, lines));
            item.parent = item.parent.or(section.map(|section| section.span.start));
            if block.shape == Shape::Section && kind == Kind::Waiting {
                section = Some(block);
            }
            if block.shape == Shape::Bullet || block.tick.is_some() {
                let title = item.entry.title.clone();
                parents.push(Parent { indent: block.indent, start: block.span.start, title });
            }
            parsed.items.push(item);
        }
    }
    close_duplicates(&mut parsed.items);
    parsed
}

/// The numbers of the lines of each item in `lines` that is done or superseded.
pub fn obsolete_lines(lines: &[Line], kind: Kind) -> Vec<RangeInclusive<usize>> {
    let mut over = Vec::new();
    for Item { entry, .. } in parse("", lines, kind).items {
        if let (true, Extent::Lines { first, last }) = (entry.is_obsolete(), entry.id.extent) {
            over.push(first..=last);
        }
    }
    over
}

fn holds(kind: Kind) -> ListKind {
    match kind {
        Kind::Note => ListKind::Notes,
        Kind::Decision => ListKind::Decisions,
        Kind::Waiting => ListKind::OpenItems,
        Kind::Diary | Kind::Observation | Kind::Conversation => ListKind::Sessions,
    }
}

/// Whether `block` stands under the heading that `section` starts with.
fn is_under(block: &Block, section: &Block, lines: &[Line]) -> bool {
    let heading = &lines[section.line - lines[0].number];
    block.above.get(section.above.len()) == Some(&heading.title())
}

fn nest(item: &mut Item, parents: &[Parent]) {
    item.parent = parents.last().map(|parent| parent.start);
    for parent in &parents[parents.len().saturating_sub(MAX_PARENTS)..] {
        item.entry.group += " > ";
        item.entry.group += &parent.title;
    }
}

/// How a list of open items is kept, which tells its items from the words around them.
struct ListStyle {
    /// The line of the first block that is no bare line, or 0.
    start: usize,
    /// Whether the items have check boxes. Ones that `wait` added to a list without any don't
    /// count.
    is_boxed: bool,
    /// The headers of the tables with a column such as `Status`. Any other beside them is a legend.
    tracking: HashSet<Option<Range<usize>>>,
}

impl ListStyle {
    fn of(blocks: &[Block], lines: &[Line]) -> Self {
        let first_line = lines.first().map_or(0, |line| line.number);
        let is_added_by_us =
            |block: &Block| lines[block.line - first_line].text.contains("<!-- added ");
        let has_own_box = blocks.iter().any(|block| block.tick.is_some() && !is_added_by_us(block));

        let listed: Vec<&Block> =
            blocks.iter().filter(|block| block.shape != Shape::Plain).collect();
        let are_all_boxes = listed.iter().all(|block| block.tick.is_some());
        let rows = blocks.iter().filter(|block| block.shape == Shape::Row);
        let task_rows = rows.filter(|row| has_task_fields(&row.text));
        Self {
            start: listed.first().map_or(0, |block| block.line),
            is_boxed: !listed.is_empty() && (has_own_box || are_all_boxes),
            tracking: task_rows.map(|row| row.header.clone()).collect(),
        }
    }

    /// Whether `block` is a remark rather than an item, as `Things we owe people.` above a list is.
    /// In a list with check boxes, so is any other paragraph, table row or nested bullet.
    fn is_prose(&self, block: &Block, parents: &[Parent]) -> bool {
        if block.tick.is_some() {
            return false;
        }
        let is_beside_list = match block.shape {
            Shape::Plain => self.is_boxed || block.line < self.start,
            Shape::Row if self.tracking.contains(&block.header) => false,
            Shape::Row => self.is_boxed || !self.tracking.is_empty(),
            Shape::Bullet => self.is_boxed && !parents.is_empty(),
            Shape::Section => false,
        };
        is_beside_list && !has_task_fields(&block.text)
    }
}

/// A footer such as `[Home](a.md) · [Archive](b.md)`.
fn is_only_links(text: &str) -> bool {
    let mut between =
        text.split('[').map(|part| part.split_once(')').map_or(part, |(_, rest)| rest));
    text.contains("](") && between.all(|rest| !rest.contains(char::is_alphanumeric))
}

fn has_task_fields(text: &str) -> bool {
    let mut fields = Fields::default();
    fields.extract(text);
    fields
        .iter()
        .any(|field| !matches!(field.key, FieldKey::Date | FieldKey::Type | FieldKey::Expires))
}

/// A problem for a remark that reads like an open item: `When we touch the export, add VAT.`
fn misread_item(entry: &Entry) -> Option<Problem> {
    let words = text::spaced_words(&entry.title);
    let openers = [" when we ", " when i ", " once we ", " once i ", " next time ", " todo "];
    let message = "is read as a remark, since it has no bullet or box as the items have";
    let is_item_like = openers.iter().any(|opener| words.starts_with(opener));
    is_item_like.then(|| Problem::at(&entry.id, message, "if it is an item, start it with `- [ ]`"))
}

/// Marks an item obsolete if a copy of it is. A union merge keeps both the open line and the one
/// that the other side ticked or replaced.
fn close_duplicates(items: &mut [Item]) {
    let mut over: HashMap<Fingerprint, Option<String>> = HashMap::new();
    for entry in items.iter().map(|item| &item.entry).filter(|entry| entry.is_obsolete()) {
        over.insert(entry.fingerprint(), entry.superseded_by.clone());
    }
    if over.is_empty() {
        return;
    }

    for Item { entry, doubt, .. } in items.iter_mut().filter(|item| !item.entry.is_obsolete()) {
        if let Some(successor) = over.get(&entry.fingerprint()) {
            entry.status = entry.kind.obsolete_status();
            entry.superseded_by.clone_from(successor);
            *doubt = None;
        }
    }
}
