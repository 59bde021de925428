//! Cuts a diary into the lines of each entry.

use super::head::Head;
use crate::format::end_mark::is_end_mark;
use crate::syntax::dated_line::{DatedLine, PARAGRAPH_BYTES};
use crate::syntax::lines::{Class, Line};

/// The lines of one entry, or of the title and introduction above the entries.
pub(super) struct EntryLines<'a> {
    /// Never empty.
    pub lines: &'a [Line<'a>],
    pub opening: Opening<'a>,
}

/// How an entry starts.
#[derive(Default)]
pub(super) struct Opening<'a> {
    pub head: Head<'a>,
    /// The text that shares the first line with the head, which is empty for a heading. `None` if
    /// the first line is no head.
    pub lead: Option<&'a str>,
}

impl EntryLines<'_> {
    /// Whether it has neither a date nor a heading below the level of the file's title.
    fn is_introduction(&self) -> bool {
        let head = &self.opening.head;
        head.date.is_none() && head.level.is_none_or(|level| level == 1)
    }
}

/// How many of `entries` come before the first real one.
pub(super) fn introduction_length(entries: &[EntryLines]) -> usize {
    entries.iter().take_while(|entry| entry.is_introduction()).count()
}

/// Every line of `lines` is in one of the results.
pub(super) fn split<'a>(lines: &'a [Line<'a>]) -> Vec<EntryLines<'a>> {
    let mut entries = Vec::new();
    let mut current = Current::default();
    for (at, line) in lines.iter().enumerate() {
        if let Some(next) = current.next_opening(line) {
            entries.push(EntryLines { lines: &lines[current.start..at], opening: current.opening });
            current = Current { opening: next, start: at, has_ended: false };
        }
        current.has_ended |= is_end_mark(line);
    }

    entries.push(EntryLines { lines: &lines[current.start..], opening: current.opening });
    entries.retain(|entry| !entry.lines.is_empty());
    entries
}

/// The entry whose lines are being gathered.
#[derive(Default)]
struct Current<'a> {
    opening: Opening<'a>,
    /// The index of its first line.
    start: usize,
    /// Whether its end mark has been seen.
    has_ended: bool,
}

impl<'a> Current<'a> {
    /// How the next entry starts, if `line` starts one.
    fn next_opening(&self, line: &Line<'a>) -> Option<Opening<'a>> {
        let opening = match line.class {
            Class::Heading(level) => self.heading(line, level),
            Class::Text => self.dated_line(line),
            Class::Fenced => None,
            Class::Blank | Class::Hidden => return None,
        };

        // A union merge keeps one of two equal headings, so text behind an end mark is a new entry
        // with the same head.
        if opening.is_none() && self.has_ended {
            return Some(Opening { head: self.opening.head.clone(), lead: None });
        }
        opening
    }

    /// A heading starts an entry unless it is a sub-heading: `### Detail` under `## 9 Jan`.
    fn heading(&self, line: &Line<'a>, level: usize) -> Option<Opening<'a>> {
        let own = &self.opening.head;
        let is_below_own = match own.level {
            None => false,
            // `# Diary` is the file's title, but `# 2026-01-09` is an entry.
            Some(1) if own.date.is_none() => false,
            Some(own_level) => level > own_level,
        };

        let head = Head::new(Some(level), line.title());
        let is_subheading = is_below_own && head.date.is_none() && !self.has_ended;
        (!is_subheading).then_some(Opening { head, lead: Some("") })
    }

    /// A dated line starts an entry. But under a dated heading, `- 3 Sept: we ship` is part of the
    /// text, and only a line that is set apart, such as `**3 Sept** We ship`, starts one.
    fn dated_line(&self, line: &Line<'a>) -> Option<Opening<'a>> {
        let is_under_date = self.opening.head.is_dated_heading();
        if is_under_date && line.text.len() >= PARAGRAPH_BYTES {
            return None;
        }

        let dated = DatedLine::read(line.text)?;
        if is_under_date && !dated.is_set_apart && !self.has_ended {
            return None;
        }
        Some(Opening { head: Head::new(None, dated.head), lead: Some(dated.lead) })
    }
}
