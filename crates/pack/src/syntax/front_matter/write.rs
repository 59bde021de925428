//! Writes values as YAML, and changes one key while every other byte stays.

use super::key::{Key, uncommented};
use super::read::FrontMatter;
use crate::syntax::lines::{self, Gap};
use crate::syntax::values::quote;

/// Words that YAML reads as something other than text.
const YAML_WORDS: [&str; 9] = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"];

/// `text` with the key `name` set to `value`, which is YAML already. A new key goes last.
pub fn set(text: &str, name: &str, value: &str) -> String {
    let Some(front) = FrontMatter::parse(text) else {
        return format!("---\n{name}: {value}\n---\n{text}");
    };

    let Some(key) = front.get(name).filter(|key| !key.span.is_empty()) else {
        let whole = &text[..front.span.end];
        let closing = whole.trim_end().rfind('\n').map_or(whole.len(), |at| at + 1);
        let line = format!("{}{name}: {value}\n", front.margin);
        return lines::replace(text, closing..closing, &line);
    };

    let old = &text[key.span.clone()];
    let first_line = old.lines().next().unwrap_or("");
    let comment = &first_line[uncommented(first_line).len()..];
    lines::replace(text, key.span.clone(), &format!("{}{name}: {value}{comment}\n", indent_of(old)))
}

/// `text` without the lines of any key `name`.
pub fn remove(text: &str, name: &str) -> String {
    let front = FrontMatter::parse(text).unwrap_or_default();
    let named = front.keys.iter().filter(|key| key.name == name && !key.span.is_empty());
    lines::remove(text, named.map(|key| key.span.clone()))
}

/// `text` with `new` added to the list under `name`, in the style that the list has.
pub fn extend(text: &str, name: &str, new: &[String]) -> String {
    let front = FrontMatter::parse(text).unwrap_or_default();
    let Some(key) = front.get(name) else { return set(text, name, &flow_list(new)) };

    let in_place = extend_block_list(text, key, new).or_else(|| extend_flow_list(text, key, new));
    // `a, b` and the like are rewritten in brackets.
    in_place.unwrap_or_else(|| set(text, name, &flow_list(&[&key.list(), new].concat())))
}

/// Adds a line for each value, if the list has lines such as `  - old`.
fn extend_block_list(text: &str, key: &Key, new: &[String]) -> Option<String> {
    let first = text[key.span.clone()].lines().find(|line| line.trim_start().starts_with("- "))?;
    if !key.is_block_list() {
        return None;
    }
    let indent = indent_of(first);
    let added: Vec<String> =
        new.iter().map(|value| format!("{indent}- {}", scalar(value))).collect();
    Some(lines::insert(text, key.span.end, &added.join("\n"), Gap::None))
}

/// Adds the values before the `]`, if the list is like `[old] # comment`.
fn extend_flow_list(text: &str, key: &Key, new: &[String]) -> Option<String> {
    let open = uncommented(text[key.span.clone()].trim_end()).strip_suffix(']')?;
    if key.list().is_empty()
        || !key.raw.trim_start().starts_with(['[', '&'])
        || open.lines().next_back()?.contains(" #")
    {
        return None;
    }

    let at = key.span.start + open.trim_end().trim_end_matches(',').len();
    Some(lines::replace(text, at..at, &format!(", {}", flow_items(new))))
}

/// `value` as YAML and we both read it back: `Use tabs` stays, `Rule: tabs` and `no` get quotes.
pub fn scalar(value: &str) -> String {
    let is_plain = value.starts_with(char::is_alphabetic)
        && value.trim() == value
        && value.chars().all(|ch| ch.is_alphanumeric() || " -_./()?!".contains(ch))
        && !YAML_WORDS.contains(&value.to_lowercase().as_str());
    if is_plain { value.to_owned() } else { quote(value) }
}

/// `[one, "two, three"]`
pub fn flow_list(values: &[String]) -> String {
    format!("[{}]", flow_items(values))
}

fn flow_items(values: &[String]) -> String {
    values.iter().map(|value| flow_item(value)).collect::<Vec<_>>().join(", ")
}

/// Inside a list, brackets could hide a comma from us, and a `?` means something to YAML.
fn flow_item(value: &str) -> String {
    if value.contains(['(', ')', '?']) { quote(value) } else { scalar(value) }
}

pub(super) fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}
