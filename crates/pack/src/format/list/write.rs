//! Writes an entry as an item that reads back the same.

use memkit_core::{Entry, Kind, ListKey, Status};

use super::read::parse;
use super::read_item::opens_with_day;
use crate::format::item::{Item, Weight};
use crate::syntax::fields::{self, Field, FieldKey};
use crate::syntax::imports;
use crate::syntax::lines::{self, Class, Line};
use crate::syntax::values::quote;

/// How an open item starts.
pub(super) const OPEN_ITEM: &str = "- [ ]";

/// The lines for `entry`. Where the plain form wouldn't read back the same, the text is written as
/// a JSON string.
pub fn render(entry: &Entry, weight: Weight) -> String {
    let plain = write(entry, weight, Form::Plain);
    if !imports::has_any(&entry.body) && is_safe(&plain, entry, weight) {
        return plain;
    }
    write(entry, weight, Form::Literal)
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// `- Use pnpm`
    Plain,
    /// `- "Use pnpm"`
    Literal,
}

/// Where an item has its date.
#[derive(Clone, Copy, PartialEq)]
enum DatePlace {
    /// `- [ ] Call Sam <!-- added 2026-01-09 -->`
    Comment,
    /// `- 2026-01-09: Use Postgres`
    Start,
    /// `- Use pnpm (date: 2026-01-09)`
    Field,
}

fn write(entry: &Entry, weight: Weight, form: Form) -> String {
    let place = if entry.kind == Kind::Waiting {
        DatePlace::Comment
    } else if form == Form::Plain && opens_with_day(entry) {
        DatePlace::Start
    } else {
        DatePlace::Field
    };
    let date = entry.date.as_deref().unwrap_or("");
    let group = fields::group(&fields_of(entry, weight, place));

    let body = match form {
        Form::Plain => entry.body.clone(),
        Form::Literal => quote(&entry.body),
    };
    let (first, rest) = body.split_once('\n').unwrap_or((&body, ""));
    let rest = indented(rest);
    let mark = if rest.is_empty() { String::new() } else { format!(" {}", lines::end_mark()) };
    let group = match entry.repeat {
        0 => group,
        repeat => format!("{group} <!-- repeat {repeat} -->"),
    };

    match place {
        DatePlace::Comment => format!("{OPEN_ITEM} {first}{group} <!-- added {date} -->{rest}\n"),
        DatePlace::Start => format!("- {date}: {first}{group}{rest}{mark}\n"),
        DatePlace::Field => format!("- {first}{group}{rest}{mark}\n"),
    }
}

fn fields_of(entry: &Entry, weight: Weight, place: DatePlace) -> Vec<Field> {
    let mut fields = Vec::new();
    if place == DatePlace::Field {
        fields.push(Field::optional(FieldKey::Date, entry.date.as_ref()));
    }
    if entry.kind == Kind::Decision || entry.status == Status::Provisional {
        fields.push(Field::single(FieldKey::Status, entry.status));
    }
    if weight == Weight::Major {
        fields.push(Field::single(FieldKey::Weight, "major"));
    }

    fields.extend(Field::of_when(&entry.when));
    fields.push(Field::optional(FieldKey::Owner, entry.owner.as_ref()));
    fields
}

/// The lines of `text` as they stand under a bullet, each with a line end before it.
fn indented(text: &str) -> String {
    let mut indented = String::new();
    for line in text.lines() {
        indented += if line.is_empty() { "\n" } else { "\n  " };
        indented += line;
    }
    indented
}

/// Whether `written` is read as `entry` and nothing else, whatever comes after it in a file.
fn is_safe(written: &str, entry: &Entry, weight: Weight) -> bool {
    let lines = lines::scan(written);
    if lines.iter().any(is_left_open) {
        return false;
    }
    match parse("", &lines, entry.kind).items.as_slice() {
        [item] => item.weight == weight && matches_entry(item, entry),
        _ => false,
    }
}

/// Whether `line` opens a fence or a comment that a later item could close by accident.
fn is_left_open(line: &Line) -> bool {
    let text = line.text.trim();
    line.class == Class::Text && (lines::fence(text).is_some() || text.starts_with("<!--"))
}

fn matches_entry(item: &Item, entry: &Entry) -> bool {
    let read = &item.entry;
    // An open item gains triggers from its own words when it is read.
    let same_triggers =
        entry.kind == Kind::Waiting || read.when.triggers() == entry.when.triggers();
    same_triggers
        && item.doubt.is_none()
        && read.body == entry.body
        && read.date == entry.date
        && read.status == entry.status
        && read.when[ListKey::Cues] == entry.when[ListKey::Cues]
        && read.when.guard == entry.when.guard
        && read.when.checks == entry.when.checks
}
