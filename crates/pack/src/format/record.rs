//! Reads a decision record's status and date from its text, where it has no front matter.

use super::status_words::{Match, WITHDRAWN};
use crate::syntax::fields::{self, Field, FieldKey};
use crate::syntax::record::RecordPart;

/// How many lines at the top are searched for a label such as `Date:`.
const HEAD_LINES: usize = 12;

/// The line under `## Status`. Some tools leave "Accepted" there, and add "Superseded by" below.
pub(super) fn status_under_heading(text: &str) -> Option<&str> {
    if !text.contains('\n') {
        return None;
    }
    let lines = || RecordPart::Status.lines_in(text);
    let is_superseded =
        |line: &&str| WITHDRAWN.match_label(line) == Match::Yes && line.contains(" by ");
    lines().find(is_superseded).or_else(|| lines().next())
}

/// The date and the status of a note: `Date: 2024-02-01`, `* Status: accepted` or `## Status`.
///
/// In a note that is no record, a status may be that of its subject: `Status: rejected` under
/// `# App review`. There only "superseded" counts.
pub(super) fn fields(body: &str) -> Vec<Field> {
    let head = body.lines().filter(|line| !line.trim().is_empty()).take(HEAD_LINES).enumerate();
    let head = head.take_while(|&(at, line)| at == 0 || !line.starts_with(['#', '`']));
    let mut labels: Vec<(FieldKey, &str)> =
        head.clone().filter_map(|(_, line)| fields::of_line(line)).collect();
    labels.extend(status_under_heading(body).map(|status| (FieldKey::Status, status)));
    let is_record = is_record(body);
    if is_record {
        let head: Vec<&str> = head.map(|(_, line)| line).collect();
        if let Some(notice) = head.iter().find_map(|line| notice(line)) {
            labels.insert(0, (FieldKey::Status, notice));
        }
        labels.extend(in_table(&head));
    }

    labels.retain(|&(key, value)| match key {
        FieldKey::Date => memkit_core::dates::find(value).is_some(),
        FieldKey::Status => is_record || value.to_lowercase().contains("super"),
        FieldKey::SupersededBy => value.contains(".md"),
        _ => false,
    });
    labels.into_iter().map(|(key, value)| Field::single(key, value)).collect()
}

/// A line such as `**Superseded by [ADR 32](0032.md).**`, without its emphasis.
fn notice(line: &str) -> Option<&str> {
    let words =
        line.trim_start_matches(['>', '*', '_', ' ']).trim_end_matches(['*', '_', '.', ' ']);
    let (first, _) = words.split_once(" by ")?;
    WITHDRAWN.has(&first.to_lowercase()).then_some(words)
}

/// The fields of a table that has their names in its header, or in its first column.
fn in_table<'a>(lines: &[&'a str]) -> Vec<(FieldKey, &'a str)> {
    let cells = |line: &&'a str| {
        let inside = line.trim().strip_prefix('|')?.trim_end_matches('|');
        let has_words = inside.contains(char::is_alphanumeric);
        has_words.then(|| {
            Vec::from_iter(inside.split('|').map(|cell| cell.trim_matches([' ', '*', ':'])))
        })
    };
    let rows: Vec<Vec<&str>> = lines.iter().filter_map(cells).collect();
    let field = |(name, value): (&&str, &&'a str)| {
        let key = FieldKey::named(name)?;
        FieldKey::named(value).is_none().then_some((key, *value))
    };
    match &rows[..] {
        [names, values] if FieldKey::named(values[0]).is_none() => {
            names.iter().zip(values).filter_map(field).collect()
        }
        _ => rows.iter().filter_map(|row| field((row.first()?, row.get(1)?))).collect(),
    }
}

fn is_record(body: &str) -> bool {
    let Some(title) = body.lines().find(|line| line.starts_with('#')) else { return false };
    let is_numbered = title.trim_start_matches(['#', ' ']).starts_with(char::is_numeric);
    let parts = [RecordPart::Decision, RecordPart::Context, RecordPart::Status];
    is_numbered || title.contains("ADR") || parts.iter().any(|part| part.is_in(body))
}
