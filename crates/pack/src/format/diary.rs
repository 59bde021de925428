//! The diary: dated entries, in a file that may grow down or up.

use memkit_core::Moment;
use memkit_core::{EntryId, Extent};
use std::cmp::Ordering;

use chrono::{NaiveDate, NaiveDateTime, NaiveTime};
use memkit_core::dates::{self, Date, Found};
use memkit_core::{Entry, Kind, Problem, text};

use super::item::{Item, Parsed, end_mark};
use crate::blocks;
use crate::lines::{self, Class, Line};

/// One entry's lines, and what the first of them says.
#[derive(Clone, Default)]
struct Piece<'a> {
    lines: &'a [Line<'a>],
    /// The level of its heading, or 0.
    level: usize,
    /// The words that hold its date and its title.
    head: &'a str,
    /// Text that shares the first line with those.
    lead: &'a str,
    /// Whether its first line is the head.
    headed: bool,
    date: Option<Found>,
}

/// The head and the lead of a line that opens with a date, and whether it is set apart: in bold, or
/// with nothing after the date.
fn dated_line(line: &str) -> Option<(&str, &str, bool)> {
    if let Some((head, lead)) = line.strip_prefix("**").and_then(|rest| rest.split_once("**")) {
        return dates::find(head).map(|_| (head, lead, true));
    }
    let words = blocks::bullet(line).unwrap_or(line);
    if words.len() < line.len() && words.starts_with("**") {
        return dated_line(words).map(|(head, lead, _)| (head, lead, false));
    }
    let start = &words[..words.floor_char_boundary(32)];
    let found = dates::find(start).filter(|found| {
        found.range.start == usize::from(start.starts_with('['))
            && !line.starts_with(char::is_whitespace)
    })?;
    let (head, lead) = words.split_at(found.range.end);
    Some((head, lead, words.len() == line.len() && lead.trim_matches([':', ']', ' ']).is_empty()))
}

/// Whether a line that is no heading starts an entry wherever it stands.
pub(crate) fn starts_entry(line: &str) -> bool {
    line.len() < 400 && dated_line(line).is_some_and(|parts| parts.2)
}

fn pieces<'a>(lines: &'a [Line<'a>]) -> Vec<Piece<'a>> {
    let (mut pieces, mut current, mut start, mut ended) = (Vec::new(), Piece::default(), 0, false);
    for (at, line) in lines.iter().enumerate() {
        let headed = |level, head, lead| Piece {
            lines: &[],
            level,
            head,
            lead,
            headed: true,
            date: dates::find(head),
        };
        let under_date = current.level > 0 && current.date.is_some();
        let next = match line.class {
            Class::Heading(level) => Some(headed(level, line.title(), "")).filter(|next| {
                next.date.is_some()
                    || ended
                    || level <= current.level
                    || current.level < 2 && !under_date
            }),
            Class::Text if line.text.len() < 400 || !under_date => dated_line(line.text)
                .filter(|parts| parts.2 || !under_date || ended)
                .map(|(head, lead, _)| headed(0, head, lead)),
            _ => None,
        };
        // A union merge keeps one of two equal headings, so text behind an end mark is a new entry.
        let next = next.or_else(|| {
            (ended && line.is_content()).then(|| Piece {
                headed: false,
                lead: "",
                ..current.clone()
            })
        });
        if let Some(next) = next {
            pieces
                .push(Piece { lines: &lines[start..at], ..std::mem::replace(&mut current, next) });
            (start, ended) = (at, false);
        }
        ended |= line.class == Class::Hidden && line.text.starts_with("<!-- id:");
    }
    pieces.push(Piece { lines: &lines[start..], ..current });
    pieces.retain(|piece| !piece.lines.is_empty());
    pieces
}

impl Piece<'_> {
    /// The time and the title: what the head holds besides the date.
    fn time_and_title(&self) -> (Option<NaiveTime>, String) {
        let range = self.date.as_ref().map_or(0..0, |date| date.range.clone());
        let is_sign = |sign: char| sign.is_whitespace() || "-—–:,()[]|".contains(sign);
        let after = self.head[range.end..].trim_start_matches(is_sign);
        let clock = after.strip_prefix('T').unwrap_or(after);
        let timed = ["%I:%M %p", "%H:%M:%S", "%H:%M"]
            .iter()
            .filter(|_| self.date.is_some())
            .find_map(|format| NaiveTime::parse_and_remainder(clock, format).ok());
        let parts = [
            self.head[..range.start].trim_matches(is_sign),
            timed.map_or(after, |timed| timed.1).trim_start_matches(is_sign).trim_end(),
        ];
        (timed.map(|timed| timed.0), parts.join(" ").trim().to_owned())
    }

    /// What tells whether one entry is older than another: the date, or the N of "Day N".
    fn order(&self) -> Option<(u8, i64)> {
        match self.date.as_ref().map(|found| found.date) {
            Some(Date::Day(day)) => Some((0, moment(day, self.time_and_title().0).0.into())),
            Some(Date::Month { year, month }) => Some((1, i64::from(year) * 12 + i64::from(month))),
            Some(Date::NoYear { month, day }) => Some((2, (month * 31 + day).into())),
            _ => self
                .head
                .split(|letter: char| !letter.is_ascii_digit())
                .find_map(|digits| Some((3, digits.parse().ok()?))),
        }
    }

    fn is_entry(&self) -> bool {
        self.date.is_some() || self.level > 1
    }
}

fn moment(day: NaiveDate, time: Option<NaiveTime>) -> Moment {
    Moment::at(day.and_time(time.unwrap_or_default()))
}

fn grows_up(pieces: &[Piece]) -> bool {
    let orders: Vec<(u8, i64)> = pieces.iter().filter_map(Piece::order).collect();
    let steps = orders.windows(2).filter(|pair| pair[0].0 == pair[1].0).map(|pair| {
        match (pair[0].1 - pair[1].1, pair[0].0) {
            // From December to January, with no year written.
            (step, 2) if step.abs() > 186 => -step.signum(),
            (step, _) => step.signum(),
        }
    });
    match steps.sum::<i64>().cmp(&0) {
        Ordering::Equal => {
            let mut preamble =
                pieces.iter().take_while(|piece| !piece.is_entry()).flat_map(|piece| piece.lines);
            preamble.any(|line| {
                ["newest first", "newest at the top", "newest on top"]
                    .iter()
                    .any(|words| line.text.to_lowercase().contains(words))
            })
        }
        direction => direction == Ordering::Greater,
    }
}

pub(crate) fn parse(source: &str, lines: &[Line]) -> Parsed {
    let mut pieces = pieces(lines);
    if grows_up(&pieces) {
        let preamble = pieces.iter().take_while(|piece| !piece.is_entry()).count();
        pieces[preamble..].reverse();
    }
    let (mut parsed, mut latest) = (Parsed::default(), Moment::default());
    for piece in &pieces {
        let (time, title) = piece.time_and_title();
        let lead = piece
            .lead
            .trim_start_matches(|sign: char| sign.is_whitespace() || "-—–:]".contains(sign));
        let rest = piece.lines[usize::from(piece.headed)..]
            .iter()
            .filter(|line| line.class != Class::Hidden)
            .map(|line| lines::unescape(line.text));
        let body = [lead].into_iter().chain(rest).collect::<Vec<_>>().join("\n");
        let body = body.trim_end().trim_start_matches('\n');
        // A rule between entries belongs to neither.
        let ends_in_mark = piece
            .lines
            .iter()
            .rfind(|line| line.class != Class::Blank)
            .is_some_and(|line| line.class == Class::Hidden);
        let body =
            body.strip_suffix("\n\n---").filter(|_| !ends_in_mark).unwrap_or(body).to_owned();
        let line = piece.lines[0].number;
        if piece.date.as_ref().is_some_and(|found| found.date == Date::Ambiguous) {
            parsed.problems.push(Problem::new(
                source,
                line,
                format!("`{}` could be two dates", piece.head),
                dates::REMEDY,
            ));
        }
        if let Some(day) = piece.date.as_ref().and_then(Found::day) {
            // With no time, an entry follows the one before it on the same day.
            latest = if time.is_none() && latest.day() == Moment::start_of(day).day() {
                latest
            } else {
                moment(day, time)
            };
        }
        if body.is_empty() && (title.is_empty() || piece.date.is_none()) {
            continue;
        }
        let title = if title.is_empty() { text::headline(&body, 80) } else { title };
        let date = piece.date.as_ref().map(|found| found.shown(piece.head));
        let last = piece
            .lines
            .iter()
            .rfind(|line| line.class != Class::Blank)
            .map_or(line, |last| last.number);
        let entry = Entry {
            id: EntryId::new(source, Extent::Lines { first: line, last }),
            kind: Kind::Diary,
            title,
            body,
            date,
            ..Entry::default()
        };
        let span = piece.lines[0].start..lines::end_of(piece.lines).unwrap_or(piece.lines[0].end);
        parsed.items.push(Item { entry, span, moment: latest, ..Item::default() });
    }
    parsed
}

/// An entry as it is written, under a heading of `level`.
pub fn render(now: NaiveDateTime, title: &str, body: &str, level: usize) -> String {
    let heading =
        format!("{} {} {}", "#".repeat(level), now.format("%Y-%m-%d %H:%M"), text::one_line(title));
    format!("{}\n{}\n{}\n", heading.trim_end(), lines::escape(body), end_mark())
}

/// `diary` with the rendered `entry` at the end where it grows.
pub fn add(diary: &str, entry: &str) -> String {
    let lines = lines::scan(diary);
    let pieces = pieces(&lines);
    let first = pieces.iter().find(|piece| piece.is_entry()).filter(|_| grows_up(&pieces));
    lines::insert(
        diary,
        first.map_or_else(|| lines::end_of(&lines).unwrap_or(0), |piece| piece.lines[0].start),
        entry,
        true,
    )
}
