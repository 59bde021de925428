//! One key of the front matter, and the three ways to read its value.

use std::ops::Range;

use serde_json::Value;

use crate::syntax::bullet::bullet;
use crate::syntax::{values, yaml};

#[derive(Debug)]
pub struct Key<'a> {
    /// In lower case.
    pub name: String,
    /// What follows the colon, further lines included.
    pub(super) raw: &'a str,
    /// The bytes of its whole lines.
    pub(super) span: Range<usize>,
    pub(super) is_nested: bool,
    /// The parsed value, where the key's own lines don't give it: `*anchor`, or a key inside
    /// `metadata: {…}`.
    pub(super) value: Option<Value>,
}

impl Key<'_> {
    /// The value as free text on one line. ` #` starts no comment: `fixed in PR #12` stays whole.
    pub fn text(&self) -> String {
        if self.is_null() {
            return String::new();
        }
        if let Some(text) = self.value.as_ref().and_then(yaml::scalar) {
            return memkit_core::text::one_line(&text);
        }
        let raw = self.raw.trim();
        let (first, rest) = raw.split_once('\n').unwrap_or((raw, ""));
        let lines = if opens_block_text(first) { rest } else { raw };
        let joined = lines.lines().map(str::trim).collect::<Vec<_>>().join(" ");

        // YAML has more escapes than JSON, such as `"\x41"`.
        let has_escapes = joined.starts_with('"') && joined.ends_with('"') && joined.contains('\\');
        if has_escapes && let Ok(text) = serde_saphyr::from_str(&joined) {
            return text;
        }
        values::unquote(&joined)
    }

    /// The value as one word or date: `feedback` for `feedback # a rule`.
    pub fn word(&self) -> String {
        if self.is_null() {
            return String::new();
        }
        let parsed = self.as_yaml().as_ref().and_then(yaml::scalar);
        parsed.unwrap_or_else(|| values::unquote(uncommented(self.raw.trim())))
    }

    /// The values of `[a, b]`, of `a, b` or of a block list.
    pub fn list(&self) -> Vec<String> {
        // In `[none]` the word is a value.
        let bare = uncommented(self.raw.trim());
        if self.is_null() || bare.starts_with(char::is_alphabetic) && values::says_none(bare) {
            return Vec::new();
        }
        if let Some(values) = self.yaml_list() {
            return values;
        }
        if self.is_block_list() {
            let items = self.value_lines().map(|line| bullet(line).unwrap_or(line));
            let values =
                items.map(uncommented).filter(|item| !values::is_null(item)).map(values::unquote);
            return values.filter(|value| !value.is_empty()).collect();
        }

        let lines: Vec<&str> = self.raw.lines().map(|line| uncommented(line.trim())).collect();
        values::list(&lines.join(" "))
    }

    /// The key's lines as they are written, moved to the left margin.
    pub fn lines(&self, text: &str) -> String {
        match &self.value {
            Some(value) => format!("{}: {value}\n", values::quote(&self.name)),
            None => memkit_core::text::unindented(&text[self.span.clone()]),
        }
    }

    fn is_null(&self) -> bool {
        match &self.value {
            Some(Value::Object(keys)) => keys.is_empty(),
            Some(Value::Array(items)) => items.is_empty(),
            Some(value) => value.is_null(),
            None => values::is_null(uncommented(self.raw.trim())),
        }
    }

    fn yaml_list(&self) -> Option<Vec<String>> {
        let mut values = match self.as_yaml()? {
            Value::Array(items) => items.iter().map(yaml::scalar).collect::<Option<_>>()?,
            Value::String(value) if self.raw.trim_start().starts_with(['"', '\'']) => vec![value],
            other => yaml::scalar(&other)?.lines().flat_map(values::list).collect(),
        };
        values.retain(|value| !value.is_empty());
        Some(values)
    }

    /// `None` if the value is too plain to need a parser, or if it is not valid YAML.
    fn as_yaml(&self) -> Option<Value> {
        let is_wrapped = self.value_lines().skip(1).any(|line| bullet(line).is_none());
        let is_plain = !is_wrapped && !self.raw.contains(['#', '|', '>', '&', '!', '\\']);
        // Whoever writes `fix PR #12` means all of it.
        let has_number =
            self.raw.split(" #").skip(1).any(|rest| rest.starts_with(char::is_numeric));
        if self.value.is_some() || is_plain || has_number {
            return self.value.clone();
        }
        yaml::mapping(&format!("key:{}", self.raw))?.remove("key")
    }

    /// Whether the values stand one to a line, each after a bullet.
    pub(super) fn is_block_list(&self) -> bool {
        self.value_lines().next().and_then(bullet).is_some()
    }

    /// The value's lines, trimmed, without the empty ones and the comments.
    fn value_lines(&self) -> impl Iterator<Item = &str> {
        self.raw.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
    }
}

/// Whether `line` is `|`, `>-` or the like, which says that the text is on the lines below.
fn opens_block_text(line: &str) -> bool {
    line.starts_with(['|', '>']) && line.trim().len() <= ">2-".len()
}

/// `value` without a trailing `# comment`. `PR #12`, `"a # b"` and `[a # b]` have none.
pub(super) fn uncommented(value: &str) -> &str {
    match value.rsplit_once(" #") {
        Some((before, comment)) if is_comment(before, comment) => before.trim_end(),
        _ => value,
    }
}

/// With no space after the `#`, it must follow a list or a quote: `#urgent #later` are two tags.
fn is_comment(before: &str, words: &str) -> bool {
    let is_set_off = words.starts_with(' ') || before.trim_end().ends_with([']', '"']);
    is_set_off && !words.contains(['"', ']', '\n'])
}
