//! Writes fields so that they read back the same.

use super::key::{Field, FieldKey};
use super::read::Group;
use crate::syntax::values::{escape_unprintable, quote};

/// Characters that would end a value, group or table cell, or start a quote, comment or import.
const SPECIAL: &str = ";,:()[]{}\"'`<@|“";

/// ` (key: value; key: one, two)`, or nothing where there are no values.
pub(crate) fn group(fields: &[Field]) -> String {
    let filled = fields.iter().filter(|field| !field.values.is_empty());
    let parts: Vec<String> = filled.map(part).collect();
    if parts.is_empty() {
        return String::new();
    }
    format!(" ({})", parts.join("; "))
}

pub(super) fn part(field: &Field) -> String {
    format!("{}: {}", field.key, value(field))
}

pub(crate) fn value(field: &Field) -> String {
    let written = if field.key == FieldKey::Checks { code_or_quoted } else { plain_or_quoted };
    let values: Vec<String> = field.values.iter().map(|value| written(value)).collect();
    values.join(", ")
}

/// `words` with `group` after them. A group of nothing but checks joins the one before it, since
/// 0.2.0 reads no field to the left of a group in which it knows none.
pub(crate) fn after_words(words: &str, group: &str) -> String {
    let checks = group.strip_prefix(" (checks: ").and_then(|rest| rest.strip_suffix(')'));
    match (checks, words.rsplit_once(')')) {
        (Some(checks), Some((open, tail))) if Group::ending(open).is_some() => {
            format!("{open}; checks: {checks}){tail}")
        }
        _ => format!("{words}{group}"),
    }
}

/// Backticks leave a pattern's backslashes as they are.
fn code_or_quoted(value: &str) -> String {
    let is_inert = !value.contains(['`', '@']) && !value.contains("<!--");
    if is_inert && escape_unprintable(value) == value { format!("`{value}`") } else { quote(value) }
}

fn plain_or_quoted(value: &str) -> String {
    let has_special = value.contains(|ch: char| ch.is_control() || SPECIAL.contains(ch));
    if has_special || value.trim() != value { quote(value) } else { value.to_owned() }
}
