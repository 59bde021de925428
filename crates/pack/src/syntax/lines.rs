//! Sorts the lines of a file into headings, text, code and comments, and edits by whole lines.
//!
//! It is more forgiving than Markdown: a fence or a comment that is never closed is plain text, so
//! that one slip doesn't swallow every entry after it.

use std::ops::Range;

use crate::front_matter;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Class {
    Blank,
    Text,
    /// With its level.
    Heading(usize),
    Fenced,
    /// Comments and front matter, which hold no entries.
    Hidden,
}

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub text: &'a str,
    pub class: Class,
    pub number: usize,
    pub start: usize,
    /// The byte after its line end.
    pub end: usize,
}

impl<'a> Line<'a> {
    /// A heading's words.
    pub fn title(&self) -> &'a str {
        self.text.trim().trim_start_matches('#').trim_end_matches(" #").trim()
    }

    /// Whether a reader sees words on it.
    pub fn is_content(&self) -> bool {
        !matches!(self.class, Class::Blank | Class::Hidden)
    }
}

pub fn scan(text: &str) -> Vec<Line<'_>> {
    let mut start = 0;
    let numbered = text.split_inclusive('\n').zip(1..).map(|(whole, number)| {
        start += whole.len();
        let text = whole.trim_end_matches('\n');
        Line { text, class: class(text), number, start: start - whole.len(), end: start }
    });
    let mut lines: Vec<Line> = numbered.collect();
    let front = front_matter::locate(text).unwrap_or_default();
    // Where the search for each kind of closing line last gave up, so that none is made twice.
    let mut unclosed = [0; 3];
    let mut at = 0;
    while at < lines.len() {
        let line = lines[at].text.trim();
        let mut closing = |kind: usize, from: usize, closes: &dyn Fn(&str) -> bool| {
            let end = (from.max(unclosed[kind])..lines.len()).find(|&end| {
                closes(lines[end].text.trim()) || end > at && is_stamped_heading(lines[end].text)
            });
            let closed = end.filter(|&end| !is_stamped_heading(lines[end].text));
            unclosed[kind] = if closed.is_some() { 0 } else { end.unwrap_or(lines.len()) };
            closed
        };
        let run = if front.contains(&lines[at].start) {
            Some((at, Class::Hidden))
        } else if let Some(mark) = fence(line) {
            closing(usize::from(mark.starts_with('~')), at + 1, &|other| {
                other.starts_with(mark) && fence(other) == Some(other)
            })
            .map(|end| (end, Class::Fenced))
        } else if line.starts_with("<!--") {
            closing(2, at, &|other| other.contains("-->"))
                .filter(|&end| lines[end].text.trim_end().ends_with("-->"))
                .map(|end| (end, Class::Hidden))
        } else {
            // Seven signs mark a merge conflict.
            if at > 0
                && lines[at - 1].class == Class::Text
                && line.len() >= 3
                && line.len() != 7
                && line.bytes().all(|byte| byte == b'=')
            {
                (lines[at - 1].class, lines[at].class) = (Class::Heading(1), Class::Hidden);
            }
            None
        };
        if let Some((end, class)) = run {
            lines[at..=end].iter_mut().for_each(|line| line.class = class);
        }
        at = run.map_or(at, |run| run.0) + 1;
    }
    lines
}

pub(crate) fn class(line: &str) -> Class {
    let words = line.trim_start_matches('#');
    let level = line.len() - words.len();
    match level {
        0 if line.trim().is_empty() => Class::Blank,
        1..=6
            if words.starts_with([' ', '\t', '\u{a0}'])
                || level > 1 && words.starts_with(char::is_alphanumeric) =>
        {
            Class::Heading(level)
        }
        _ => Class::Text,
    }
}

/// The run of backticks or tildes with which `line` opens or closes a fence.
pub fn fence(line: &str) -> Option<&str> {
    let sign = line.chars().next().filter(|sign| matches!(sign, '`' | '~'))?;
    let (mark, rest) = line.split_at(line.len() - line.trim_start_matches(sign).len());
    (mark.len() >= 3 && !rest.contains(sign)).then_some(mark)
}

/// Whether `line` is a heading as `memkit log` writes them, which no fence or comment may hide.
pub fn is_stamped_heading(line: &str) -> bool {
    let stamp = line.strip_prefix("## ").or(line.strip_prefix("### ")).unwrap_or("");
    stamp.len() >= 16
        && stamp
            .bytes()
            .zip(*b"0000-00-00 00:00")
            .all(|(byte, shape)| if shape == b'0' { byte.is_ascii_digit() } else { byte == shape })
}

pub fn is_conflict_marker(line: &str) -> bool {
    line.starts_with("<<<<<<< ") || line.starts_with(">>>>>>> ")
}

/// What a reader sees of `lines`, without empty lines at the ends.
pub fn visible(lines: &[Line]) -> String {
    let mut text = String::new();
    for line in lines.iter().filter(|line| line.class != Class::Hidden) {
        if line.class != Class::Blank || !text.ends_with("\n\n") {
            text += if line.class == Class::Blank { "" } else { line.text };
            text.push('\n');
        }
    }
    text.trim_matches('\n').to_owned()
}

/// Whether `lines` hold anything but headings and comments.
pub fn has_text(lines: &[Line]) -> bool {
    lines.iter().any(|line| matches!(line.class, Class::Text | Class::Fenced))
}

/// Where something added after `lines` goes: behind the last that isn't empty.
pub fn end_of(lines: &[Line]) -> Option<usize> {
    lines.iter().rfind(|line| line.class != Class::Blank).map(|line| line.end)
}

/// `text` with the lines `new` at `at`, a line's start. `apart` asks for an empty line before them.
pub fn insert(text: &str, at: usize, new: &str, apart: bool) -> String {
    let (before, after) = text.split_at(at);
    let end = if before.is_empty() || before.ends_with('\n') { "" } else { "\n" };
    let gap = if apart && !before.is_empty() && !before.ends_with("\n\n") { "\n" } else { "" };
    let room = if after.starts_with('#') { "\n" } else { "" };
    format!("{before}{end}{gap}{}\n{room}{after}", new.trim_end_matches('\n'))
}

/// `text` without the lines in `spans`, and without the empty lines that would be doubled.
pub fn remove(text: &str, spans: impl IntoIterator<Item = Range<usize>>) -> String {
    let mut spans: Vec<Range<usize>> = spans.into_iter().collect();
    spans.sort_by_key(|span| span.start);
    let (mut kept, mut done) = (String::new(), 0);
    for span in spans {
        kept += &text[done..span.start.max(done)];
        done = span.end.max(done);
        done += usize::from(kept.ends_with("\n\n") && text[done..].starts_with('\n'));
    }
    kept + &text[done..]
}

pub fn replace(text: &str, span: Range<usize>, new: &str) -> String {
    [&text[..span.start], new, &text[span.end..]].concat()
}

/// Whether a line of free text would be read as structure, and so is written behind a backslash.
fn is_structure(line: &str) -> bool {
    let bare = line.trim_start_matches('\\');
    let trimmed = bare.trim();
    matches!(class(bare), Class::Heading(_))
        || trimmed.starts_with("<!--")
        || fence(trimmed).is_some()
        || trimmed.len() >= 3 && trimmed.bytes().all(|byte| byte == b'=')
        || is_conflict_marker(bare)
        || crate::diary::starts_entry(bare)
}

/// Free text made safe to stand under a heading. [`unescape`] gives each line back.
pub fn escape(text: &str) -> String {
    // Code in a closed fence is left as it is, where nothing in it could end the fence early.
    let lines = scan(text);
    let fenced =
        !lines.iter().any(|line| is_stamped_heading(line.text) || line.class == Class::Hidden);
    let escaped = lines.iter().map(|line| {
        let safe = fenced && line.class == Class::Fenced && !line.text.starts_with('\\');
        if !safe && is_structure(line.text) {
            format!("\\{}", line.text)
        } else {
            line.text.to_owned()
        }
    });
    escaped.collect::<Vec<_>>().join("\n")
}

pub fn unescape(line: &str) -> &str {
    line.strip_prefix('\\').filter(|rest| is_structure(rest)).unwrap_or(line)
}
