//! A note's front matter, read and edited key by key.
//!
//! Much real front matter isn't valid YAML, and YAML would cut `fixed in PR #12` short. So the keys
//! are found by their lines, and an edit touches only the lines of its key.

use std::ops::Range;

use super::{fields, lines};

#[derive(Debug)]
pub struct Key<'a> {
    /// In lower case.
    pub name: String,
    /// What follows the colon, further lines included.
    raw: &'a str,
    span: Range<usize>,
    nested: bool,
}

#[derive(Debug, Default)]
pub struct FrontMatter<'a> {
    /// Those at the top level first, then those under `metadata`.
    pub keys: Vec<Key<'a>>,
    /// Lines that belong to no key.
    pub stray: Vec<&'a str>,
    /// Its bytes, both `---` lines included.
    pub span: Range<usize>,
}

fn key_of(line: &str) -> Option<&str> {
    let (name, value) = line.split_once(':')?;
    let is_name = !name.is_empty()
        && name
            .trim_end()
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
        && !name.starts_with(['-', ' ']);
    (is_name && !value.starts_with("//")).then_some(name.trim_end())
}

/// The bytes of the front matter. Empty lines and one title may stand above it.
pub fn locate(text: &str) -> Option<Range<usize>> {
    let mut lines = text
        .split_inclusive('\n')
        .scan(0, |at, line| Some((std::mem::replace(at, *at + line.len()), line)))
        .filter(|line| !line.1.trim().is_empty());
    let (titled, (start, _)) =
        lines.by_ref().take(2).enumerate().find(|(_, line)| line.1.trim() == "---")?;
    let mut keyed = false;
    for (index, (at, line)) in lines.enumerate() {
        if matches!(line.trim_end(), "---" | "...") {
            return (keyed || index == 0 && titled == 0).then_some(start..at + line.len());
        }
        // Under a title, `---` is more often a rule, so there it takes a key of ours.
        keyed |= key_of(line).is_some_and(|name| {
            titled == 0
                || fields::key(name).is_some()
                || ["name", "description"].contains(&name.to_lowercase().as_str())
        });
        if !keyed && index >= 3 || line.starts_with("## ") {
            return None;
        }
    }
    None
}

impl<'a> FrontMatter<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let span = locate(text)?;
        let mut front = Self { span: span.clone(), ..Self::default() };
        let lines: Vec<&str> = text[span.clone()].split_inclusive('\n').collect();
        let (mut at, mut in_metadata, mut key_indent) = (span.start + lines[0].len(), false, 0);
        for line in &lines[1..lines.len() - 1] {
            let (indent, end) = (line.len() - line.trim_start().len(), at + line.len());
            let opens = indent == 0
                || in_metadata && (key_indent == 0 || indent <= key_indent)
                || front.keys.is_empty();
            match (key_of(line.trim_start()).filter(|_| opens), front.keys.last_mut()) {
                _ if line.trim().is_empty() || line.starts_with('#') => {}
                (Some(name), _) => {
                    in_metadata = if indent == 0 {
                        name.eq_ignore_ascii_case("metadata")
                    } else {
                        in_metadata
                    };
                    key_indent = indent;
                    front.keys.push(Key {
                        name: name.to_lowercase(),
                        raw: line.split_once(':').map_or("", |parts| parts.1),
                        span: at..end,
                        nested: indent > 0,
                    });
                }
                (None, Some(key)) if indent > 0 || line.starts_with(['-', ']', '*', '•']) => {
                    key.raw = &text[key.span.end - key.raw.len()..end];
                    key.span.end = end;
                }
                (None, _) => front.stray.push(line.trim_end()),
            }
            at = end;
        }
        front.keys.sort_by_key(|key| key.nested);
        Some(front)
    }

    pub fn get(&self, name: &str) -> Option<&Key<'a>> {
        self.keys.iter().find(|key| key.name == name)
    }
}

impl Key<'_> {
    /// The value as free text, in which ` #` starts no comment.
    pub fn text(&self) -> String {
        let raw = self.raw.trim();
        let (first, rest) = raw.split_once('\n').unwrap_or((raw, ""));
        let is_block = first.starts_with(['|', '>']) && first.trim().len() <= 3;
        let joined =
            if is_block { rest } else { raw }.lines().map(str::trim).collect::<Vec<_>>().join(" ");
        // YAML has more escapes than JSON.
        let yaml = (joined.starts_with('"') && joined.ends_with('"') && joined.contains('\\'))
            .then(|| serde_saphyr::from_str(&joined).ok());
        yaml.flatten().unwrap_or_else(|| fields::unquote(&joined))
    }

    /// The value as one word or date.
    pub fn word(&self) -> String {
        fields::unquote(uncommented(self.raw.trim()))
    }

    /// The values of `[a, b]`, of `a, b` or of a block list.
    pub fn list(&self) -> Vec<String> {
        match self.block_items() {
            Some(items) => items
                .into_iter()
                .map(|item| fields::unquote(uncommented(item)))
                .filter(|item| !item.is_empty())
                .collect(),
            None if ["null", "~"].contains(&self.raw.trim()) => Vec::new(),
            None => fields::list(
                &self
                    .raw
                    .lines()
                    .map(|line| uncommented(line.trim()))
                    .collect::<Vec<_>>()
                    .join(" "),
            ),
        }
    }

    fn block_items(&self) -> Option<Vec<&str>> {
        let mut lines = self
            .raw
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
            .peekable();
        crate::blocks::bullet(lines.peek()?)?;
        Some(lines.map(|line| crate::blocks::bullet(line).unwrap_or(line)).collect())
    }
}

/// `value` without a trailing `# comment`. A `#12` or a `#tag` is none.
fn uncommented(value: &str) -> &str {
    value
        .rfind(" # ")
        .filter(|&at| !value[at..].contains(['"', ']']))
        .map_or(value, |at| value[..at].trim_end())
}

/// `value` as YAML and we both read it back.
pub fn scalar(value: &str) -> String {
    let word = value.to_lowercase();
    let plain = value.starts_with(char::is_alphabetic)
        && value.trim() == value
        && value.chars().all(|sign| sign.is_alphanumeric() || " -_./()?!".contains(sign))
        && !["null", "true", "false", "yes", "no", "on", "off", "y", "n"].contains(&word.as_str());
    if plain { value.to_owned() } else { fields::quote(value) }
}

pub fn flow_list(values: &[String]) -> String {
    let value = |value: &String| {
        if value.contains(['(', ')', '?']) { fields::quote(value) } else { scalar(value) }
    };
    format!("[{}]", values.iter().map(value).collect::<Vec<_>>().join(", "))
}

/// `text` with the key `name` set to `value`, which is YAML already.
pub fn set(text: &str, name: &str, value: &str) -> String {
    let Some(front) = FrontMatter::parse(text) else {
        return format!("---\n{name}: {value}\n---\n{text}");
    };
    let closing = text[..front.span.end].trim_end().rfind('\n').map_or(front.span.end, |at| at + 1);
    let span = front.get(name).map_or(closing..closing, |key| key.span.clone());
    let indent = &text[span.start..span.end - text[span.clone()].trim_start().len()];
    lines::replace(text, span, &format!("{indent}{name}: {value}\n"))
}

/// `text` with `new` added to the list under `name`, in the style that the list has.
pub fn extend(text: &str, name: &str, new: &[String]) -> String {
    let front = FrontMatter::parse(text).unwrap_or_default();
    let Some(key) = front.get(name) else { return set(text, name, &flow_list(new)) };
    let old = text[key.span.clone()].trim_end();
    let last = old.lines().next_back().unwrap_or("");
    if key.block_items().is_some() && last.trim_start().starts_with("- ") {
        let indent = &last[..last.len() - last.trim_start().len()];
        return lines::insert(
            text,
            key.span.end,
            &new.iter().map(|value| format!("{indent}- {}\n", scalar(value))).collect::<String>(),
            false,
        );
    }
    match uncommented(old)
        .strip_suffix(']')
        .filter(|_| !key.list().is_empty())
        .map(|open| open.trim_end().trim_end_matches(',').len())
    {
        Some(length) => {
            let added = flow_list(new);
            lines::replace(
                text,
                key.span.start + length..key.span.start + length,
                &format!(", {}", &added[1..added.len() - 1]),
            )
        }
        None => set(text, name, &flow_list(&[key.list(), new.to_vec()].concat())),
    }
}
