//! Checks as YAML text. Each is parsed by itself, so that a slip in one leaves the others in force.

use memkit_core::{Check, text};
use serde_json::Value;

use super::{values, yaml};

/// Stands in for a `#` while we find out whether YAML took that for a comment.
const NO_COMMENT: &str = "\u{e000}";

/// The checks in `value`: YAML, or JSON. A string is read as the YAML that it holds.
pub fn from_value(value: &Value) -> Vec<Check> {
    match value {
        Value::Array(items) => items.iter().flat_map(from_value).collect(),
        Value::String(text) => read(text),
        _ => Check::list_from_json(value),
    }
}

/// The checks in `text`, which is one check or a list. One that can't be read keeps its text.
pub fn read(text: &str) -> Vec<Check> {
    let text = text.trim_end().trim_start_matches('\n');
    if values::says_none(text) || values::truth(text) == Some(false) {
        return Vec::new();
    }
    if text.trim_start().starts_with('[') {
        return read_flow_list(text.trim_start());
    }
    match block_items(text) {
        Some(items) => items.iter().map(|item| read_one(&item.text)).collect(),
        None => vec![read_one(&text::unindented(text))],
    }
}

fn read_flow_list(text: &str) -> Vec<Check> {
    let whole = yaml::value(text).map(|value| Check::list_from_json(&value));
    match whole {
        Ok(checks) if checks.iter().all(|check| check.unreadable.is_none()) => checks,
        _ => inline_items(text).into_iter().map(read_one).collect(),
    }
}

/// The parts of `{…}, {…}`, with or without brackets around them.
pub(crate) fn inline_items(text: &str) -> Vec<&str> {
    let text = text.trim();
    let inside = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(text);
    let parts = values::split_outside(inside, |rest| rest.starts_with(',')).unwrap_or(vec![inside]);
    parts.into_iter().map(str::trim).filter(|part| !part.is_empty()).collect()
}

/// The checks in an argument. Where there is none, that is a check that can't be read.
pub fn read_given(text: &str) -> Vec<Check> {
    let checks = read(&text::unix_lines(text));
    if checks.is_empty() { vec![read_one(text)] } else { checks }
}

/// One check, which may be in quotes or in backticks.
pub(crate) fn read_one(text: &str) -> Check {
    let text = text.trim();
    let code = text.strip_prefix('`').and_then(|rest| rest.strip_suffix('`'));
    let quoted = text.starts_with(['"', '\'']).then(|| yaml::value(text).ok()).flatten();
    let text = code.or(quoted.as_ref().and_then(Value::as_str)).unwrap_or(text);
    parse(text).unwrap_or_else(|cause| Check::unreadable(text, cause))
}

fn parse(text: &str) -> Result<Check, String> {
    let check = Check::from_json(&yaml::value(text).map_err(|error| yaml_cause(text, &error))?);
    if let Some(unreadable) = check.unreadable {
        return Err(unreadable.cause);
    }
    if is_cut_by_comment(text, &check) {
        return Err("YAML takes all from ` #` for a comment; put the value in single quotes".into());
    }
    Ok(check)
}

/// Names the usual slips, for which a parser's own words say nothing of the way out.
fn yaml_cause(text: &str, error: &str) -> String {
    let starts_value = |sign| [": ", ", ", "[", "- "].map(|lead| format!("{lead}{sign}"));
    let bare = ['*', '#'].into_iter().find(|sign| {
        let mut outside_quotes = text.split(['\'', '"']).step_by(2);
        outside_quotes.any(|part| starts_value(*sign).iter().any(|start| part.contains(start)))
    });
    match bare {
        _ if error.contains("escape") => {
            "a backslash in double quotes is an escape; put the pattern in single quotes".into()
        }
        Some(sign) => format!("a value that starts with `{sign}` needs single quotes"),
        None => format!("it is not valid YAML ({error}); a pattern needs single quotes"),
    }
}

/// Whether `text` has a value such as `fixes #\d+`, of which `check` got only the start. A comment
/// has a space after its `#`, or a line to itself.
fn is_cut_by_comment(text: &str, check: &Check) -> bool {
    if !text.contains(" #") {
        return false;
    }
    let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    let uncut = Vec::from_iter(lines).join("\n").replace(" #", &format!(" {NO_COMMENT}"));
    let Ok(uncut) = yaml::value(&uncut.replace(&format!("{NO_COMMENT} "), "# ")) else {
        return false;
    };
    let restored = serde_json::from_str(&uncut.to_string().replace(NO_COMMENT, "#"));
    let uncut = Check::from_json(&restored.unwrap_or_default());
    uncut.unreadable.is_none() && uncut != *check
}

/// One item of a block list.
pub(crate) struct BlockItem {
    /// The bytes of its whole lines.
    pub span: std::ops::Range<usize>,
    /// Without its bullet and its indent.
    pub text: String,
}

/// The items of `text`, if it is a list with a `- ` before each.
pub(crate) fn block_items(text: &str) -> Option<Vec<BlockItem>> {
    let mut items: Vec<BlockItem> = Vec::new();
    let (mut end, mut list_indent) = (0, None);
    for line in text.split_inclusive('\n') {
        let (words, span) = (line.trim_start(), end..end + line.len());
        let indent = line.len() - words.len();
        end = span.end;
        let is_outside = list_indent.is_none_or(|list| indent <= list);
        if words.is_empty() || is_outside && words.starts_with('#') {
            continue;
        }
        match words.strip_prefix('-').filter(|rest| rest.starts_with([' ', '\n'])) {
            Some(rest) if is_outside => {
                list_indent = Some(indent);
                items.push(BlockItem { span, text: format!("{} {rest}", &line[..indent]) });
            }
            _ => {
                let item = items.last_mut()?;
                item.text += line;
                item.span.end = end;
            }
        }
    }
    for item in &mut items {
        item.text = text::unindented(&item.text);
    }
    Some(items)
}

/// The text that [`read_one`] takes back to `check`.
pub(crate) fn source(check: &Check) -> String {
    match check.to_json() {
        Value::String(text) => text,
        json if read_one(&check.to_string()) != *check => {
            values::escape_unprintable(&json.to_string())
        }
        _ => check.to_string(),
    }
}

/// `check` as an item of a block list, with `indent` before each line.
pub(crate) fn block_item(check: &Check, indent: &str) -> String {
    let mut lines = check.yaml_lines();
    if check.unreadable.is_some() || read_one(&lines.join("\n")) != *check {
        lines = vec![values::quote(&source(check))];
    }
    format!("{indent}- {}\n", lines.join(&format!("\n{indent}  ")))
}

/// Whether the file `text` may have a check that works. It is much quicker than reading it.
pub fn may_be_in(text: &str) -> bool {
    let text = text.to_lowercase();
    let is_key = |(start, at): (usize, &str)| {
        let rest = text[start + at.len()..].trim_start_matches([' ', '"', '\'', '\\']);
        rest.starts_with(':') && !text[..start].ends_with(char::is_alphabetic)
    };
    text.contains("check") && text.match_indices("at").any(is_key)
}

/// Whether an item's `text` has checks on the lines below `checks:`, as only front matter may.
pub(crate) fn are_nested_in(text: &str) -> bool {
    let lines = || text.lines().map(|line| line.trim().trim_start_matches(['-', '*', ' ']));
    let mut pairs = lines().zip(lines().skip(1));
    pairs.any(|(label, next)| label.eq_ignore_ascii_case("checks:") && is_meant(next))
}

/// Whether `value`, after `checks:` in an item, is meant as checks. `Checks: lint, tests` is prose.
pub(crate) fn is_meant(value: &str) -> bool {
    let start = value.trim_start_matches([' ', '[', '`', '"', '\'']);
    start.starts_with('{') || start.starts_with("at:")
}
