//! Finds the parts of a handoff, under their headings or after their labels.

use std::ops::Range;

use chrono::{NaiveDate, NaiveDateTime, NaiveTime};
use memkit_core::{Entry, EntryId, Extent, Kind, dates, text};

use crate::format::item::{Item, Parsed};
use crate::syntax::bullet::bullet;
use crate::syntax::imports;
use crate::syntax::lines::{self, Class, Line};

/// The labels of a line that says when the handoff was written.
const STAMP_LABELS: [&str; 5] = [" updated ", " last updated ", " written ", " date ", " as of "];
const LABEL_BYTES: usize = 40;

/// The parts that a close writes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    State,
    Summary,
    Next,
    /// What other sessions left, that closed while the writer was at work.
    Parallel,
}

/// A heading and all under it.
pub(super) struct HandoffSection {
    pub role: Option<Role>,
    pub level: usize,
    /// The first byte of its heading.
    pub start: usize,
    /// The bytes under the heading, without empty lines at the end.
    pub body: Range<usize>,
}

impl Role {
    /// `Where we are` is the state, and `Next steps` the next action. `Next.js setup` is neither.
    fn named(title: &str) -> Option<Self> {
        let words = text::spaced_words(title.split('(').next()?);
        let words = words.trim_matches(|ch: char| !ch.is_alphabetic());
        Some(match words {
            "state" | "current state" | "status" | "current status" | "project state"
            | "project status" | "phase" | "where we are" | "where i am" | "where it stands"
            | "where things stand" | "where we stand" => Self::State,
            "last session" | "this session" | "summary" | "session summary" | "what happened"
            | "what was done" | "what has been done" | "what i did" | "what we did" => {
                Self::Summary
            }
            "next" | "next action" | "next actions" | "next step" | "next steps" | "next up"
            | "up next" | "whats next" | "first action" | "next session" => Self::Next,
            "closed at the same time" => Self::Parallel,
            _ => return None,
        })
    }
}

/// Reads the handoff as one entry, so that `search` finds it.
pub(crate) fn parse(path: &str, lines: &[Line]) -> Parsed {
    let (Some(first), Some(last)) = (lines.first(), lines.last()) else { return Parsed::default() };
    let entry = Entry {
        id: EntryId::new(path, Extent::Lines { first: first.number, last: last.number }),
        kind: Kind::Diary,
        title: "The handoff".to_owned(),
        body: imports::restored(&lines::visible(lines)),
        date: stamped_day(lines).map(|day| day.to_string()),
        ..Entry::default()
    };
    let item = Item { entry, span: first.start..last.end, ..Item::default() };
    Parsed { items: Vec::from_iter((!is_blank(lines)).then_some(item)), ..Parsed::default() }
}

/// Whether the handoff is an unfilled template: headings, `- **Next action:**`, `Updated: …`.
pub fn is_blank(lines: &[Line]) -> bool {
    let is_label = |line: &str| {
        line.trim_end_matches([' ', '*']).ends_with(':') || line.starts_with("Updated:")
    };
    lines.iter().filter(|line| line.is_body()).all(|line| is_label(line.text))
}

/// The top-level sections below the title. A `##` heading with a role always starts one.
pub(super) fn sections(lines: &[Line]) -> Vec<HandoffSection> {
    let mut headings: Vec<(usize, usize)> =
        lines.iter().enumerate().filter_map(|(at, line)| Some((at, line.level()?))).collect();
    if headings
        .first()
        .is_some_and(|&(at, level)| level == 1 && Role::named(lines[at].title()).is_none())
    {
        headings.remove(0);
    }
    let outermost = headings.iter().map(|&(_, level)| level).min().unwrap_or(0);
    headings.retain(|&(at, level)| {
        level == outermost || level == 2 && Role::named(lines[at].title()).is_some()
    });

    let mut sections = Vec::new();
    for (index, &(at, level)) in headings.iter().enumerate() {
        let section = &lines[at..headings.get(index + 1).map_or(lines.len(), |&(next, _)| next)];
        let head = &section[usize::from(section[0].is_underlined())];
        let end = lines::end_of(section).unwrap_or(head.end);
        let role = Role::named(section[0].title());
        sections.push(HandoffSection { role, level, start: section[0].start, body: head.end..end });
    }
    sections
}

/// The bytes of each part that stands after a label, as in `- **Next action:** Call Sam`, with the
/// lines that are indented under it.
pub fn labelled(lines: &[Line]) -> Vec<(Role, Range<usize>)> {
    let mut parts: Vec<(Role, Range<usize>)> = Vec::new();
    let mut is_open = false;
    // A label with nothing after it announces a list.
    let mut takes_list = false;
    for line in lines.iter().filter(|line| line.class != Class::Blank) {
        let belongs =
            line.text.starts_with([' ', '\t']) || takes_list && bullet(line.text).is_some();
        if let Some((role, value)) = label_of(line) {
            parts.push((role, line.start..line.end));
            is_open = true;
            takes_list = value.is_empty() && bullet(line.text).is_none();
        } else if is_open
            && belongs
            && let Some((_, span)) = parts.last_mut()
        {
            span.end = line.end;
        } else {
            is_open = false;
        }
    }
    parts
}

fn label_of<'a>(line: &Line<'a>) -> Option<(Role, &'a str)> {
    if line.class != Class::Text || line.text.starts_with([' ', '\t', '|']) {
        return None;
    }
    let (label, value) =
        line.text.split_once(':').filter(|(label, _)| label.len() <= LABEL_BYTES)?;
    Some((Role::named(label)?, value.trim_matches([' ', '*'])))
}

/// The next action with its heading or its label.
pub fn next_action(text: &str) -> Option<&str> {
    let lines = lines::scan(text);
    let section = sections(&lines).into_iter().find(|section| section.role == Some(Role::Next));
    let span = match section {
        Some(section) => section.start..section.body.end,
        None => labelled(&lines).into_iter().find(|(role, _)| *role == Role::Next)?.1,
    };
    Some(text[span].trim_end())
}

/// The text of a part, without its heading or its label.
pub fn words_of(text: &str, role: Role) -> Option<&str> {
    let lines = lines::scan(text);
    if let Some(section) = sections(&lines).into_iter().find(|section| section.role == Some(role)) {
        return Some(text[section.body].trim());
    }
    let (_, span) = labelled(&lines).into_iter().find(|(found, _)| *found == role)?;
    let (_, value) = text[span].split_once(':')?;
    Some(value.strip_prefix("**").unwrap_or(value).trim())
}

pub fn has_state(text: &str) -> bool {
    words_of(text, Role::State).is_some_and(|state| lines::has_text(&lines::scan(state)))
}

/// Whether the handoff has the lines of two closes, as a union merge leaves them.
pub fn is_doubled(text: &str) -> bool {
    let parts = labelled(&lines::scan(text));
    let count = |wanted| parts.iter().filter(|(role, _)| *role == wanted).count();
    count(Role::Next) > 1 || count(Role::Summary) > 1
}

/// The day when the handoff was written: from `Updated: 2026-03-02`, or else from
/// `# Handoff, 2 March 2026`, `Last session (2 March 2026)` or `**2026-03-02** Fixed it`. A date in
/// the middle of a sentence is ignored.
pub fn stamped_day(lines: &[Line]) -> Option<NaiveDate> {
    let content = lines.iter().filter(|line| line.is_content());
    let dated = content.filter_map(|line| Some((line, dates::find(line.text)?)));
    let is_prominent = |(line, found): &(&Line, dates::Found)| {
        line.is_heading()
            || found.range.start <= 2
            || text::spaced_words(line.text).starts_with(" last session ")
    };
    let stamp = dated.clone().filter(|(line, _)| is_stamp(line)).find_map(|(_, found)| found.day());
    stamp.or_else(|| dated.filter(is_prominent).find_map(|(_, found)| found.day()))
}

/// The day and the time of a stamp such as `Updated: 2026-03-02 14:05`.
pub fn stamped_time(lines: &[Line]) -> Option<NaiveDateTime> {
    let stamp = lines.iter().find(|line| is_stamp(line))?.text;
    let found = dates::find(stamp)?;
    let time = NaiveTime::parse_and_remainder(stamp[found.range.end..].trim_start(), "%H:%M");
    Some(found.day()?.and_time(time.ok()?.0))
}

pub(super) fn is_stamp(line: &Line) -> bool {
    let Some(found) = dates::find(line.text) else { return false };
    let label = text::spaced_words(&line.text[..found.range.start]);
    line.class == Class::Text && STAMP_LABELS.contains(&label.trim_end_matches("on "))
}
