//! Cuts a diary into the lines of each entry.

use memkit_core::dates::{Date, Found, Order};

use super::head::Head;
use crate::syntax::dated_line::{DatedLine, PARAGRAPH_BYTES};
use crate::syntax::fields::{self, FieldKey};
use crate::syntax::lines::{self, Class, Line};

/// How many lines under a heading are searched for a `Date:` label.
const LABEL_LINES: usize = 3;
/// Under `## Week of 5 Jan 2026`, a heading with a date this close starts an entry.
const NEAR_DAYS: i64 = 31;

/// The lines of one entry, or of the title and introduction above the entries.
pub(super) struct EntryLines<'a> {
    /// Never empty.
    pub lines: &'a [Line<'a>],
    pub head: Head<'a>,
}

impl<'a> EntryLines<'a> {
    /// The value of a `Date:` right under a heading with no date.
    fn date_label(&self) -> Option<&'a str> {
        if self.head.date.is_some() || self.head.level.is_none() {
            return None;
        }
        let under = self.lines[1..].iter().filter(|line| line.is_content()).take(LABEL_LINES);
        let mut labels = under.filter_map(|line| fields::of_line(line.text));
        labels.find(|&(key, _)| key == FieldKey::Date).map(|(_, value)| value)
    }

    /// Whether these lines have neither a date nor a heading below the level of the file's title.
    fn is_introduction(&self) -> bool {
        self.head.date.is_none() && self.head.level.is_none_or(|level| level == 1)
    }
}

/// How many of `entries` come before the first real one.
pub(super) fn introduction_length(entries: &[EntryLines]) -> usize {
    entries.iter().take_while(|entry| entry.is_introduction()).count()
}

/// Splits `lines` into entries, leaving no line out.
pub(super) fn split<'a>(lines: &'a [Line<'a>]) -> Vec<EntryLines<'a>> {
    let mut entries = Vec::new();
    let mut current = Current::default();
    for (at, line) in lines.iter().enumerate() {
        if let Some(next) = current.next_head(line) {
            entries.push(EntryLines { lines: &lines[current.start..at], head: current.head });
            current = Current { head: next, start: at, has_ended: false };
        }
        current.has_ended |= line.class == Class::Hidden && line.text.starts_with(lines::END_MARK);
    }

    entries.push(EntryLines { lines: &lines[current.start..], head: current.head });
    entries.retain(|entry| !entry.lines.is_empty());
    resolve_dates(&mut entries);
    entries
}

/// Dates an entry by a line such as `**Date:** 2026-03-05` under its heading, and reads
/// `02-03-2026` in the order of the other dates.
fn resolve_dates(entries: &mut [EntryLines]) {
    let is_ambiguous = |found: &Found| found.date == Date::Ambiguous;
    let is_unresolved = |entry: &EntryLines| {
        entry.head.date.as_ref().map_or_else(|| entry.date_label().is_some(), is_ambiguous)
    };
    if !entries.iter().any(is_unresolved) {
        return;
    }

    let order =
        Order::of(entries.iter().map(|entry| entry.date_label().unwrap_or(entry.head.words)));
    for entry in entries {
        let stated = entry.date_label().and_then(|value| order.find(value)?.day());
        let stated = stated.map(|day| Found { date: Date::Day(day), range: 0..0 });
        entry.head.date = order.find(entry.head.words).or(stated);
    }
}

/// The entry whose lines are being gathered.
#[derive(Default)]
struct Current<'a> {
    head: Head<'a>,
    /// The index of its first line.
    start: usize,
    /// Whether the entry's end mark has been seen.
    has_ended: bool,
}

impl<'a> Current<'a> {
    /// The head of the next entry, if `line` starts one.
    fn next_head(&self, line: &Line<'a>) -> Option<Head<'a>> {
        let head = match line.class {
            Class::Heading(level) => self.heading(line, level),
            Class::Text => self.dated_line(line),
            Class::Fenced => None,
            Class::Blank | Class::Hidden => return None,
        };

        // A union merge keeps one of two equal headings, so text after an end mark is a new entry
        // with the same head.
        if head.is_none() && self.has_ended {
            return Some(Head { lead: None, ..self.head.clone() });
        }
        head
    }

    /// A heading starts an entry unless it is a sub-heading: `### Detail` under `## 9 Jan`.
    fn heading(&self, line: &Line<'a>, level: usize) -> Option<Head<'a>> {
        let outer = &self.head;
        let is_nested = match outer.level {
            None => false,
            // `# Diary` is the file's title, but `# 2026-01-09` is an entry.
            Some(1) if outer.date.is_none() => false,
            Some(outer_level) => level > outer_level,
        };

        let head = Head::new(Some(level), line.title(), "");
        let is_subheading = match head.date {
            _ if self.has_ended || lines::is_stamped_heading(line.text) => false,
            // Dashes under a short line are more often a rule between entries.
            None => is_nested || line.is_underlined() && level == 2 && outer.date.is_some(),
            Some(_) => is_nested && self.only_refers_to(&head),
        };
        (!is_subheading).then_some(head)
    }

    /// Whether `inner`, a heading within this entry, only mentions its date.
    fn only_refers_to(&self, inner: &Head) -> bool {
        let outer = &self.head;
        // `# Diary, updated 1 May 2026` and `## January 2026` stand over entries.
        let is_title = outer.level == Some(1) && self.start == 0 && !outer.opens_with_date();
        let is_month = matches!(outer.date, Some(Found { date: Date::Month { .. }, .. }));
        if outer.date.is_none() || is_title || is_month {
            return inner.mentions_date();
        }
        let distance =
            outer.day().zip(inner.day()).map(|(outer, inner)| (inner - outer).num_days().abs());
        !inner.opens_with_date() || distance.is_some_and(|days| days > NEAR_DAYS)
    }

    /// A dated line starts an entry. But under a dated heading, `- 3 Sept: we ship` is part of the
    /// text, and only a line that is set apart, such as `**3 Sept** We ship`, starts one.
    fn dated_line(&self, line: &Line<'a>) -> Option<Head<'a>> {
        let is_under_date = self.head.is_dated_heading();
        if is_under_date && line.text.len() >= PARAGRAPH_BYTES {
            return None;
        }

        let dated = DatedLine::read(line.text)?;
        if is_under_date && !dated.is_set_apart && !self.has_ended {
            return None;
        }
        let head = Head::new(None, dated.head, dated.lead);
        let age = self.head.day().zip(head.day()).map(|(outer, inner)| (outer - inner).num_days());
        let recalls_the_past = head.mentions_date() || age.is_some_and(|days| days > NEAR_DAYS);
        if is_under_date && recalls_the_past && !self.has_ended {
            return None;
        }
        Some(head)
    }
}
