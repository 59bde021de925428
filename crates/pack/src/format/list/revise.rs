//! Changes an item where it stands, and keeps the form that it was written in.

use memkit_core::Entry;

use super::annotate::{table_of, with_group};
use crate::format::item::Item;
use crate::syntax::blocks::table::{Table, escape_bars};
use crate::syntax::bullet::{bullet, check_box};
use crate::syntax::fields::{self, Field, Fields};
use crate::syntax::values::quote;
use crate::syntax::{imports, lines};

/// Candidates for `text` after `item` gets the body of `new` and the `changed` fields, the plainest
/// first. The caller must parse each to see whether it reads back correctly.
pub(crate) fn revised(text: &str, item: &Item, new: &Entry, changed: &[Field]) -> Vec<String> {
    let table = table_of(text, item);
    let written = &text[item.span.clone()];
    let (old, new) = (&item.entry.body, &new.body);

    let versions = if old == new {
        vec![Some(written.to_owned())]
    } else if table.is_some() {
        vec![in_cells(written, old, new)]
    } else {
        let old = if written.contains(&quote(old)) { &quote(old) } else { old };
        let is_inert = !imports::has_any(new) || imports::has_any(written);
        let plain = if is_inert { with_body(written, old, new) } else { None };
        vec![plain, with_body(written, old, &quote(new))]
    };
    let in_file = |version: String| {
        let with = |lines: String, field| with_field(&lines, table.as_ref(), field);
        lines::replace(text, item.span.clone(), &changed.iter().fold(version, with))
    };
    versions.into_iter().flatten().map(in_file).collect()
}

fn with_body(written: &str, old: &str, new: &str) -> Option<String> {
    let [(line, below), (old_first, old_rest), (new_first, new_rest)] =
        [written, old, new].map(|text| text.split_once('\n').unwrap_or((text, "")));
    let marked = line.trim().trim_start_matches(['#', ' ']);
    let words = check_box(bullet(marked).unwrap_or(marked)).text;
    let lead = line.trim_end().len().checked_sub(words.len())?;
    let at = lead + line.get(lead..)?.find(old_first)?;
    let mut changed = lines::replace(line, at..at + old_first.len(), new_first) + "\n";
    if old_rest == new_rest {
        return Some(changed + below);
    }

    let margin = &line[..line.len() - line.trim_start().len()];
    let indent = if line.starts_with('#') { String::new() } else { format!("{margin}  ") };
    for line in new_rest.lines() {
        changed += &format!("{}{line}\n", if line.is_empty() { "" } else { &indent });
    }
    changed.extend(below.split_inclusive('\n').filter(|line| is_only_fields(line)));
    Some(changed)
}

/// Whether a line below an item's first holds only fields: `- Owner: Sam`.
fn is_only_fields(line: &str) -> bool {
    !line.trim().is_empty() && Fields::default().extract(&format!("\n{line}")).is_empty()
}

/// `row` with the body `new` written into its cells. A row's body is `Oven — Shop`, and a line such
/// as `Why: cost` for each labelled cell.
fn in_cells(row: &str, old: &str, new: &str) -> Option<String> {
    fn cells(body: &str) -> Vec<&str> {
        let (words, labelled) = body.split_once('\n').unwrap_or((body, ""));
        let values = labelled.lines().map(|line| line.split_once(": ").map_or(line, |cell| cell.1));
        words.split(" — ").chain(values).collect()
    }
    let (old, new) = (cells(old), cells(new));
    let mut changed = String::new();
    let mut rest = row;
    for (at, old) in old.into_iter().enumerate() {
        let (before, after) = rest.split_once(&escape_bars(old))?;
        changed += &format!("{before}{}", escape_bars(new.get(at).unwrap_or(&"")));
        rest = after;
    }
    Some(changed + rest)
}

fn with_field(written: &str, table: Option<&Table>, field: &Field) -> String {
    if let Some(cell) = table.and_then(|table| table.cell_for(field.key, written)) {
        return lines::replace(written, cell, &format!(" {} ", escape_bars(&fields::value(field))));
    }
    let escape = if table.is_some() { escape_bars } else { str::to_owned };
    let (changed, unplaced) = fields::change(written, field, escape);
    let Some(field) = unplaced else { return changed };
    let (line, below) = changed.split_once('\n').unwrap_or((&changed, ""));
    let group = fields::group(std::slice::from_ref(field));
    format!("{}\n{below}", with_group(line.trim_end(), table, &group))
}
