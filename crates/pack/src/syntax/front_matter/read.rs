//! Finds the keys of the front matter, and the lines that belong to each.

use std::ops::Range;

use serde_json::Value;

use super::key::Key;
use crate::syntax::front_matter_span::{key_of, locate};
use crate::syntax::yaml;

#[derive(Debug, Default)]
pub struct FrontMatter<'a> {
    /// The top-level keys first, then those under `metadata`.
    pub keys: Vec<Key<'a>>,
    /// Lines that belong to no key.
    pub stray: Vec<&'a str>,
    /// The front matter's byte range, both `---` lines included.
    pub span: Range<usize>,
    /// The indent of the keys at the top level.
    pub(super) margin: &'a str,
}

impl<'a> FrontMatter<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let span = locate(text)?;
        let mut lines = text[span.clone()].split_inclusive('\n');
        let opening = lines.next()?;
        let _closing = lines.next_back()?;

        let first = span.start + opening.len();
        let mut start = first;
        let mut reader =
            Reader { text, front: Self { span, ..Self::default() }, ..Reader::default() };
        for line in lines {
            reader.take(start..start + line.len());
            start += line.len();
        }

        let mut front = reader.front;
        if !front.stray.is_empty() || front.keys.iter().any(needs_parser) {
            front.add_parsed(&text[first..start]);
        }
        front.keys.sort_by_key(|key| key.is_nested);
        Some(front)
    }

    pub fn get(&self, name: &str) -> Option<&Key<'a>> {
        self.keys.iter().find(|key| key.name == name)
    }

    /// If `inside` is valid YAML, adds the keys and the values that its lines don't show.
    fn add_parsed(&mut self, inside: &str) {
        let Some(mut top) = yaml::mapping(inside) else { return };
        let nested = top.get_mut("metadata").and_then(Value::as_object_mut).map(std::mem::take);
        self.stray.clear();

        for (is_nested, keys) in [(false, top), (true, nested.unwrap_or_default())] {
            for (name, value) in keys {
                let (name, value) = (name.to_lowercase(), Some(value));
                let is_same = |key: &&mut Key| key.name == name && key.is_nested == is_nested;
                let Some(key) = self.keys.iter_mut().find(is_same) else {
                    self.keys.push(Key { name, raw: "", span: 0..0, is_nested, value });
                    continue;
                };
                if needs_parser(key) || key.raw.trim_end().ends_with(',') {
                    key.value = value;
                }
            }
        }
    }
}

/// Whether the value needs a YAML parser: `{…}` holds more keys, and `*anchor` is a reference.
fn needs_parser(key: &Key) -> bool {
    let raw = key.raw.trim_start();
    raw.starts_with(['{', '*']) || raw.contains("- *") || raw.contains("[*") || raw.contains(", *")
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    front: FrontMatter<'a>,
    /// Whether the latest key at the top level is `metadata`.
    in_metadata: bool,
    /// The indent of the latest key.
    key_indent: usize,
    /// Whether the latest line belongs to no key, so that those under it don't either.
    is_stray: bool,
}

impl<'a> Reader<'a> {
    /// Takes the line that has the bytes `span`.
    fn take(&mut self, span: Range<usize>) {
        let line: &'a str = &self.text[span.clone()];
        if line.trim().is_empty() || line.starts_with('#') {
            return;
        }

        if self.front.keys.is_empty() && self.front.stray.is_empty() {
            self.front.margin = &line[..line.len() - line.trim_start().len()];
        }
        let line = line.strip_prefix(self.front.margin).unwrap_or(line);
        let indent = line.len() - line.trim_start().len();
        // A list may go on with no indent: `- item`, or the `]` that closes it.
        let may_continue = indent > 0 || line.starts_with(['-', ']', '*', '•']);

        if let Some(name) = key_of(line.trim_start())
            && self.allows_key_at(indent)
        {
            self.start_key(name, indent, span);
        } else if may_continue
            && !self.is_stray
            && let Some(key) = self.front.keys.last_mut()
        {
            let value_start = key.span.end - key.raw.len();
            key.raw = &self.text[value_start..span.end];
            key.span.end = span.end;
        } else {
            self.is_stray = true;
            self.front.stray.push(line.trim_end());
        }
    }

    /// An indented `a: b` is part of the value above it, unless it is directly under `metadata:`.
    fn allows_key_at(&self, indent: usize) -> bool {
        let is_first_level = self.key_indent == 0 || indent <= self.key_indent;
        indent == 0 || self.in_metadata && is_first_level && !self.is_stray
    }

    fn start_key(&mut self, name: &str, indent: usize, span: Range<usize>) {
        if indent == 0 {
            self.in_metadata = name.eq_ignore_ascii_case("metadata");
        }
        self.key_indent = indent;
        self.is_stray = false;

        let raw = self.text[span.clone()].split_once(':').map_or("", |(_, value)| value);
        let name = name.to_lowercase();
        self.front.keys.push(Key { name, raw, span, is_nested: indent > 0, value: None });
    }
}
