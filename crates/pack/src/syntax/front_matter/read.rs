//! Finds the keys of the front matter, and the lines that belong to each.

use std::ops::Range;

use super::key::Key;
use crate::syntax::front_matter_span::{key_of, locate};

#[derive(Debug, Default)]
pub struct FrontMatter<'a> {
    /// Those at the top level first, then those under `metadata`.
    pub keys: Vec<Key<'a>>,
    /// Lines that belong to no key.
    pub stray: Vec<&'a str>,
    /// Its bytes, both `---` lines included.
    pub span: Range<usize>,
}

impl<'a> FrontMatter<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let span = locate(text)?;
        let mut lines = text[span.clone()].split_inclusive('\n');
        let opening = lines.next()?;
        let _closing = lines.next_back()?;

        let mut start = span.start + opening.len();
        let mut reader =
            Reader { text, front: Self { span, ..Self::default() }, ..Reader::default() };
        for line in lines {
            reader.take(start..start + line.len());
            start += line.len();
        }

        let mut front = reader.front;
        front.keys.sort_by_key(|key| key.is_nested);
        Some(front)
    }

    pub fn get(&self, name: &str) -> Option<&Key<'a>> {
        self.keys.iter().find(|key| key.name == name)
    }
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    front: FrontMatter<'a>,
    /// Whether the latest key at the top level is `metadata`.
    in_metadata: bool,
    /// The indent of the latest key.
    key_indent: usize,
}

impl<'a> Reader<'a> {
    /// Takes the line that has the bytes `span`.
    fn take(&mut self, span: Range<usize>) {
        let line: &'a str = &self.text[span.clone()];
        if line.trim().is_empty() || line.starts_with('#') {
            return;
        }

        let indent = line.len() - line.trim_start().len();
        // A list may go on with no indent: `- item`, or the `]` that closes it.
        let may_continue = indent > 0 || line.starts_with(['-', ']', '*', '•']);

        if let Some(name) = key_of(line.trim_start())
            && self.allows_key_at(indent)
        {
            self.start_key(name, indent, span);
        } else if may_continue && let Some(key) = self.front.keys.last_mut() {
            let value_start = key.span.end - key.raw.len();
            key.raw = &self.text[value_start..span.end];
            key.span.end = span.end;
        } else {
            self.front.stray.push(line.trim_end());
        }
    }

    /// An indented `a: b` is part of the value above it, unless it is directly under `metadata:`
    /// or there is no key above it.
    fn allows_key_at(&self, indent: usize) -> bool {
        let is_first_level = self.key_indent == 0 || indent <= self.key_indent;
        indent == 0 || self.in_metadata && is_first_level || self.front.keys.is_empty()
    }

    fn start_key(&mut self, name: &str, indent: usize, span: Range<usize>) {
        if indent == 0 {
            self.in_metadata = name.eq_ignore_ascii_case("metadata");
        }
        self.key_indent = indent;

        let raw = self.text[span.clone()].split_once(':').map_or("", |(_, value)| value);
        self.front.keys.push(Key { name: name.to_lowercase(), raw, span, is_nested: indent > 0 });
    }
}
