//! Reads a diary's entries, oldest first.

use chrono::{NaiveDate, NaiveTime};
use memkit_core::dates::{self, Date};
use memkit_core::{Entry, EntryId, Extent, Kind, Moment, Problem, text};

use super::direction::grows_up;
use super::head::{Caption, moment};
use super::split::{EntryLines, introduction_length, split};
use crate::format::item::{Item, Parsed};
use crate::syntax::lines::{self, Class, Line};

/// The length of a title that is taken from the entry's text.
const TITLE_LENGTH: usize = 80;

pub(crate) fn parse(path: &str, lines: &[Line]) -> Parsed {
    let mut entries = split(lines);
    if grows_up(&entries) {
        let first = introduction_length(&entries);
        entries[first..].reverse();
    }

    let mut parsed = Parsed::default();
    // An entry with no full date borrows the moment of the one before it.
    let mut latest = Moment::default();
    for entry in &entries {
        let head = &entry.head;
        let Caption { time, title } = head.caption();
        if let Some(day) = head.day() {
            latest = moment_after(latest, day, time);
        }

        parsed.problems.extend(ambiguous_date(path, entry));
        let Some(mut item) = item(path, entry, title, latest) else { continue };
        if head.mentions_date() && parsed.items.last().is_some_and(|last| last.moment > latest) {
            let message = "is out of order, and its heading may only mention that date";
            let remedy = "start the heading with the entry's own date, or make it a sub-heading";
            item.doubt = Some(Problem::at(&item.entry.id, message, remedy));
        }
        parsed.items.push(item);
    }
    parsed
}

/// An entry's moment. Without a time, it takes that of the previous entry of the same day.
fn moment_after(previous: Moment, day: NaiveDate, time: Option<NaiveTime>) -> Moment {
    let is_same_day = previous.day() == Moment::start_of(day).day();
    if time.is_none() && is_same_day { previous } else { moment(day, time) }
}

fn ambiguous_date(path: &str, entry: &EntryLines) -> Option<Problem> {
    if entry.head.date.as_ref()?.date != Date::Ambiguous {
        return None;
    }
    let message = format!("`{}` could be two dates", entry.head.words);
    Some(Problem::new(path, entry.lines[0].number, message, dates::REMEDY))
}

/// The item for an entry, unless it is empty. A head alone needs a date and a title to count:
/// `## 9 Jan Shipped`.
fn item(path: &str, source: &EntryLines, title: String, moment: Moment) -> Option<Item> {
    let head = &source.head;
    let first = &source.lines[0];
    let last = source.lines.iter().rfind(|line| line.class != Class::Blank).unwrap_or(first);

    let body = body(source, last);
    if body.is_empty() && (title.is_empty() || head.date.is_none()) {
        return None;
    }

    let entry = Entry {
        id: EntryId::new(path, Extent::Lines { first: first.number, last: last.number }),
        kind: Kind::Diary,
        group: head.words.to_owned(),
        title: if title.is_empty() { text::headline(&body, TITLE_LENGTH) } else { title },
        body,
        date: head.date.as_ref().map(|found| found.shown(head.words)),
        ..Entry::default()
    };
    Some(Item { entry, span: first.start..last.end, moment, ..Item::default() })
}

/// The text without its head and its comments. `last` is its last line that isn't empty.
fn body(source: &EntryLines, last: &Line) -> String {
    let mut text = String::new();
    let mut rest = source.lines;
    if let Some(lead) = source.head.lead {
        text += lead.trim_start_matches(|ch: char| ch.is_whitespace() || "-—–:]".contains(ch));
        rest = &rest[1..];
    }
    for line in rest.iter().filter(|line| line.class != Class::Hidden) {
        text.push('\n');
        text += &text::strip_ansi(lines::unescape(line.text));
    }

    let text = text.trim_end().trim_start_matches('\n');
    // A `---` between entries belongs to neither, but one above an end mark is part of the text.
    match text.strip_suffix("\n\n---") {
        Some(above_rule) if last.class != Class::Hidden => above_rule.to_owned(),
        _ => text.to_owned(),
    }
}
