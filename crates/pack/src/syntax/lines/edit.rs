//! Puts whole lines into a text and takes them out, and keeps the empty lines around them tidy.

use std::ops::Range;

use super::line::{Class, Line};

/// What stands between inserted lines and the text above them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    /// An empty line, unless there is one already or they start the file.
    Blank,
    None,
}

/// Where something added after `lines` goes: after the last that isn't empty.
pub fn end_of(lines: &[Line]) -> Option<usize> {
    lines.iter().rfind(|line| line.class != Class::Blank).map(|line| line.end)
}

/// `text` with the lines `new` at `at`, a line's start. A heading below them gets an empty line.
pub fn insert(text: &str, at: usize, new: &str, gap: Gap) -> String {
    let (before, after) = text.split_at(at);
    let mut edited = before.to_owned();
    if !before.is_empty() && !before.ends_with('\n') {
        edited.push('\n');
    }
    if gap == Gap::Blank && !before.is_empty() && !before.ends_with("\n\n") {
        edited.push('\n');
    }

    edited += new.trim_end_matches('\n');
    edited.push('\n');

    if after.starts_with('#') {
        edited.push('\n');
    }
    edited + after
}

/// `text` without the lines in `spans`, and without the empty lines that would be doubled. The
/// spans may overlap, and come in any order.
pub fn remove(text: &str, spans: impl IntoIterator<Item = Range<usize>>) -> String {
    let mut spans: Vec<Range<usize>> = spans.into_iter().collect();
    spans.sort_by_key(|span| span.start);

    let mut kept = String::new();
    let mut done = 0;
    for span in spans {
        kept += &text[done..span.start.max(done)];
        done = span.end.max(done);
        if kept.ends_with("\n\n") && text[done..].starts_with('\n') {
            done += 1;
        }
    }
    kept + &text[done..]
}

pub fn replace(text: &str, span: Range<usize>, new: &str) -> String {
    [&text[..span.start], new, &text[span.end..]].concat()
}
