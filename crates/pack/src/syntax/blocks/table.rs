//! Tables, whose rows are read as items.

use std::ops::Range;

use crate::syntax::bullet::{Tick, check_box};
use crate::syntax::fields::{self, FieldKey};

/// A horizontal rule such as `---`, or the line under a table's header: `|:--|--|`.
pub(super) fn is_rule(line: &str) -> bool {
    line.len() >= 3
        && line.chars().all(|ch| "-*_=|: ".contains(ch))
        && !line.chars().all(|ch| "| ".contains(ch))
}

/// Whether `line` makes a header of the row above it.
pub(super) fn is_header_rule(line: &str) -> bool {
    line.contains('|') && is_rule(line.trim())
}

/// A table's columns. The default is for a row with no header.
#[derive(Default)]
pub(crate) struct Table {
    names: Vec<String>,
}

/// What a cell holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum CellRole {
    Words,
    /// The row's number.
    Counter,
    /// A box, and nothing else.
    Box,
    Done,
    Status,
    /// Another field, or a label such as `Why`.
    Labelled,
}

pub(crate) struct Cell {
    pub role: CellRole,
    /// The cell's byte range in the row, between its bars.
    pub span: Range<usize>,
}

impl Table {
    pub(crate) fn with_header(row: &str) -> Self {
        let name = |span: Range<usize>| row[span].trim().trim_matches(['*', '?']).to_owned();
        Self { names: cell_spans(row).into_iter().map(name).collect() }
    }

    pub(crate) fn cells(&self, row: &str) -> Vec<Cell> {
        let spans = cell_spans(row).into_iter().enumerate();
        spans
            .map(|(index, span)| Cell { role: self.role(index, row[span.clone()].trim()), span })
            .collect()
    }

    /// The bytes of the cell of `row` that is in the column for this field.
    pub(crate) fn cell_for(&self, key: FieldKey, row: &str) -> Option<Range<usize>> {
        let column = self.names.iter().position(|name| FieldKey::named(name) == Some(key))?;
        cell_spans(row).into_iter().nth(column)
    }

    /// A row's box, and its text as an item would have it. Under `| Item | Place | Owner |`, the
    /// row `| Oven | Shop | Kim |` gives `Oven — Shop`, and a line `Owner: Kim`.
    pub(super) fn read(&self, row: &str) -> (Option<Tick>, String) {
        let mut tick = None;
        let mut words = Vec::new();
        let mut labelled = String::new();
        for (index, Cell { role, span }) in self.cells(row).into_iter().enumerate() {
            let cell = row[span].trim().replace("\\|", "|");
            let boxed = check_box(cell.trim_start_matches("- "));
            tick = tick.or(boxed.tick);
            let value = if boxed.tick.is_some() { boxed.text } else { &cell };
            match role {
                _ if value.is_empty() => {}
                CellRole::Counter | CellRole::Box => {}
                CellRole::Words => words.push(value.to_owned()),
                CellRole::Done if !FieldKey::Done.takes(value) => {}
                CellRole::Done => labelled += &format!("\ndone: {value}"),
                CellRole::Status => labelled += &format!("\nstatus: {value}"),
                CellRole::Labelled => labelled += &format!("\n{}: {value}", self.names[index]),
            }
        }
        (tick, words.join(" — ") + &labelled)
    }

    fn role(&self, index: usize, cell: &str) -> CellRole {
        let name = self.names.get(index).map_or("", String::as_str);
        let boxed = check_box(cell.trim_start_matches("- "));
        let is_number = cell.trim_end_matches('.').parse::<u32>().is_ok();
        match FieldKey::named(name) {
            _ if boxed.tick.is_some() && boxed.text.is_empty() => CellRole::Box,
            Some(FieldKey::Done) => CellRole::Done,
            Some(FieldKey::Status) => CellRole::Status,
            _ => match name.to_lowercase().trim_end_matches('.') {
                "#" | "no" | "nr" | "№" | "" if index == 0 && is_number => CellRole::Counter,
                "completed" | "complete" | "finished" | "✓" | "✔" | "✅" => CellRole::Done,
                "state" => CellRole::Status,
                "decision" => CellRole::Words,
                _ if fields::is_label(&format!("{name}: {cell}")) => CellRole::Labelled,
                _ => CellRole::Words,
            },
        }
    }
}

/// `text` as it stands in a cell.
pub(crate) fn escape_bars(text: &str) -> String {
    text.replace('|', "\\|")
}

/// The cells of `| a | b |` or `a | b`. A `\|` is a bar inside a cell.
fn cell_spans(row: &str) -> Vec<Range<usize>> {
    let row = row.trim_end();
    let mut spans = Vec::new();
    let mut start = 0;
    for (at, _) in row.match_indices('|').filter(|&(at, _)| !row[..at].ends_with('\\')) {
        if start > 0 || !row[..at].trim().is_empty() {
            spans.push(start..at);
        }
        start = at + 1;
    }
    if start < row.len() {
        spans.push(start..row.len());
    }
    spans
}
