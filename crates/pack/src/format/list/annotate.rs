//! Adds a field to an item where it stands, and ticks it.

use std::ops::Range;

use chrono::NaiveDate;
use memkit_core::When;

use crate::format::item::Item;
use crate::format::status_words::{Match, OPEN};
use crate::syntax::blocks::Tick;
use crate::syntax::blocks::table::{Cell, CellRole, Table, escape_bars};
use crate::syntax::bullet::{bullet, check_box};
use crate::syntax::fields::{self, Field, FieldKey};
use crate::syntax::lines;

/// A field that is added to an item in place.
#[derive(Clone, Copy, Debug)]
pub enum Annotation<'a> {
    /// This also ticks the item's box.
    Done(NaiveDate),
    When(&'a When),
    SupersededBy(&'a str),
}

/// `text` with a field added to the first line of `item`.
pub fn annotate(text: &str, item: &Item, annotation: Annotation) -> String {
    let line = text[item.span.clone()].lines().next().unwrap_or("").trim_end();
    let group = fields::group(&match annotation {
        Annotation::Done(day) => vec![Field::single(FieldKey::Done, day)],
        Annotation::When(when) => Field::of_when(when),
        Annotation::SupersededBy(next) => vec![Field::single(FieldKey::SupersededBy, next)],
    });
    let table = table_of(text, item);
    let mut edited = with_group(line, table.as_ref(), &group);
    if let Annotation::Done(day) = annotation {
        edited = match &table {
            Some(table) => ticked_row(table, &edited, day),
            None => ticked(&edited),
        };
    }
    lines::replace(text, item.span.start..item.span.start + line.len(), &edited)
}

/// The table that `item` is a row of, if any.
pub(super) fn table_of(text: &str, item: &Item) -> Option<Table> {
    match &item.header {
        Some(header) => text[header.clone()].lines().next().map(Table::with_header),
        None => text[item.span.clone()].trim_start().starts_with('|').then(Table::default),
    }
}

/// An item's first `line`, with a `group` of fields after its words.
pub(super) fn with_group(line: &str, table: Option<&Table>, group: &str) -> String {
    match table {
        Some(table) => in_row(table, line, group),
        None => {
            let (words, comments) = line.split_at(end_of_words(line));
            fields::after_words(words, group) + comments
        }
    }
}

/// Where a field goes: before the comments that end the line.
fn end_of_words(mut line: &str) -> usize {
    while line.ends_with("-->")
        && let Some(comment) = line.rfind(" <!--")
    {
        line = &line[..comment];
    }
    line.len()
}

/// `row` with `group` at the end of its last cell of words.
fn in_row(table: &Table, row: &str, group: &str) -> String {
    let cells = table.cells(row);
    let has_words =
        |cell: &&Cell| cell.role == CellRole::Words && !row[cell.span.clone()].trim().is_empty();
    let cell = cells.iter().rfind(has_words).or(cells.last());
    let span = cell.map_or(0..row.len(), |cell| cell.span.clone());
    let words = row[span.clone()].trim_end();
    let edited = fields::after_words(words, &escape_bars(group));
    lines::replace(row, span.start..span.start + words.len(), &edited)
}

/// `- [ ] Call`, `## [ ] Call` or `☐ Call` with its box ticked.
fn ticked(line: &str) -> String {
    let plain = memkit_core::text::strip_ansi(line).replace('\u{feff}', "");
    let words = plain.trim_start().trim_start_matches(['#', ' ']);
    let boxed = check_box(bullet(words).unwrap_or(words));
    match boxed.tick {
        Some(Tick::Open | Tick::Unclear) => line.replacen(boxed.mark, "[x]", 1),
        Some(Tick::Ticked) | None => line.to_owned(),
    }
}

/// `row` marked as done. A status cell with the user's own wording is left alone.
fn ticked_row(table: &Table, row: &str, day: NaiveDate) -> String {
    let mut edited = row.to_owned();
    for Cell { role, span } in table.cells(row).into_iter().rev() {
        let cell = row[span.clone()].trim();
        let is_blank = matches!(cell, "" | "-" | "—");
        let new = match role {
            CellRole::Done if is_blank => day.to_string(),
            CellRole::Done if cell.eq_ignore_ascii_case("no") => "yes".to_owned(),
            CellRole::Status if is_blank || OPEN.match_remark(cell) == Match::Yes => {
                "done".to_owned()
            }
            _ => ticked(cell),
        };
        if new != cell {
            let padded = if cell.is_empty() { format!(" {new} ") } else { new };
            edited.replace_range(words_in(row, span), &padded);
        }
    }
    edited
}

/// A cell's bytes without the spaces that line it up, or all of them if it is empty.
fn words_in(row: &str, span: Range<usize>) -> Range<usize> {
    let cell = &row[span.clone()];
    if cell.trim().is_empty() {
        return span;
    }
    span.end - cell.trim_start().len()..span.start + cell.trim_end().len()
}
