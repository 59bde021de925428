//! Writes fields so that they read back the same.

use super::key::Field;
use crate::syntax::values::quote;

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
    let values: Vec<String> = field.values.iter().map(|value| plain_or_quoted(value)).collect();
    values.join(", ")
}

fn plain_or_quoted(value: &str) -> String {
    let has_special = value.contains(|ch: char| ch.is_control() || SPECIAL.contains(ch));
    if has_special || value.trim() != value { quote(value) } else { value.to_owned() }
}
