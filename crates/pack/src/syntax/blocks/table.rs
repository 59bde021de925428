//! Tables, whose rows are read as items.

use crate::syntax::fields;

/// A horizontal rule such as `---`, or the line under a table's header: `|:--|--|`.
pub(super) fn is_rule(line: &str) -> bool {
    line.len() >= 3
        && line.chars().all(|sign| "-*_=|: ".contains(sign))
        && !line.chars().all(|sign| "| ".contains(sign))
}

/// Whether `line` makes a header of the row above it.
pub(super) fn is_header_rule(line: &str) -> bool {
    line.contains('|') && is_rule(line.trim())
}

/// The cells of `| a | b |`. A `\|` is a bar inside a cell.
pub(super) fn cells(row: &str) -> Vec<String> {
    const ESCAPED_BAR: &str = "\0";
    let row = row.trim_matches('|').replace("\\|", ESCAPED_BAR);
    row.split('|').map(|cell| cell.trim().replace(ESCAPED_BAR, "|")).collect()
}

/// A row as an item would say it. Under `| Item | Place | Owner |`, the row `| Oven | Shop | Kim |`
/// gives `Oven — Shop`, and a line `Owner: Kim` because that column names a field.
pub(super) fn row_text(columns: &[String], row: &str) -> String {
    let mut words = Vec::new();
    let mut labelled = String::new();
    for (index, cell) in cells(row).into_iter().enumerate() {
        if cell.is_empty() {
            continue;
        }
        match columns.get(index).map(|column| format!("{column}: {cell}")) {
            Some(line) if fields::is_label(&line) => {
                labelled.push('\n');
                labelled += &line;
            }
            _ => words.push(cell),
        }
    }
    words.join(" — ") + &labelled
}
