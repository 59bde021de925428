//! Puts the fields of an item or a note into its entry.

use std::collections::HashSet;

use memkit_core::dates::{self, Date, Found, Order};
use memkit_core::{Entry, Fault, Kind, Problem, Status};

use super::status_words::{DONE, Match, PROVISIONAL, WITHDRAWN};
use crate::syntax::fields::{Field, FieldKey, Fields};
use crate::syntax::{checks, values};

/// An entry's status, and any words that hint it is obsolete although it is read as current.
pub(super) struct StatusReading {
    pub status: Status,
    pub doubt: Option<String>,
}

/// Applies all of `fields` but the status to `entry`, and reports unreadable values.
pub(super) fn apply(fields: &Fields, order: Order, entry: &mut Entry, problems: &mut Vec<Problem>) {
    for field in fields.iter() {
        let Some(value) = field.values.first().filter(|value| !value.is_empty()) else { continue };
        if let Err(Fault { message, remedy }) = set(field, value, order, entry) {
            let message = format!("`{}: {value}` {message}", field.key);
            problems.push(Problem::at(&entry.id, message, remedy));
        }
    }
}

/// Applies one field, whose first value is `value`.
fn set(field: &Field, value: &str, order: Order, entry: &mut Entry) -> Result<(), Fault> {
    match field.key {
        FieldKey::List(key) => add_new(&mut entry.when[key], field),
        FieldKey::Expires => set_expires(value, order.find(value), entry)?,
        FieldKey::Owner => entry.owner = Some(value.to_owned()),
        FieldKey::Type => entry.note_type = value.to_lowercase().parse().ok(),
        FieldKey::SupersededBy => entry.superseded_by = Some(successor(value)),
        FieldKey::Always => set_always(value, entry)?,
        FieldKey::Guard => set_guard(value, entry)?,
        FieldKey::Checks => {
            entry.when.add_checks(field.values.iter().map(|it| checks::read_one(it)));
        }
        FieldKey::Due => set_due(order.find(value), entry)?,
        FieldKey::Date => set_date(value, order.find(value), entry)?,
        FieldKey::Status if entry.kind != Kind::Waiting && entry.superseded_by.is_none() => {
            entry.superseded_by = successor_in_status(value);
        }
        // `stated_status` reads the status and `done`; the list reader reads the weight.
        FieldKey::Status | FieldKey::Done | FieldKey::Weight => {}
    }
    Ok(())
}

/// Adds the field's values without duplicates: `tags` and `cues` may give the same one.
fn add_new(values: &mut Vec<String>, field: &Field) {
    let known: HashSet<String> = values.iter().cloned().collect();
    values.extend(field.values.iter().filter(|value| !known.contains(*value)).cloned());
}

fn set_always(value: &str, entry: &mut Entry) -> Result<(), Fault> {
    let Some(always) = values::truth(value) else {
        let message = "is neither true nor false, so this is no standing rule".to_owned();
        return Err(Fault { message, remedy: "write `always: true`".into() });
    };
    entry.when.always = always && entry.is_fact();
    Ok(())
}

fn set_guard(value: &str, entry: &mut Entry) -> Result<(), Fault> {
    let Ok(guard) = value.parse() else {
        let message = "is not a guard, so nothing is guarded".to_owned();
        return Err(Fault { message, remedy: "write once, ask or deny".into() });
    };
    entry.when.guard = Some(guard);
    Ok(())
}

/// A due date must name one day: `15 Jan 2027`, not `15 Jan`.
fn set_due(found: Option<Found>, entry: &mut Entry) -> Result<(), Fault> {
    let day = found.as_ref().and_then(Found::day);
    entry.when.due = Some(day.ok_or_else(|| date_fault(found, ", so it never comes up"))?);
    Ok(())
}

fn set_expires(value: &str, found: Option<Found>, entry: &mut Entry) -> Result<(), Fault> {
    entry.when.expires = found.as_ref().and_then(Found::day);
    let means_never = value.eq_ignore_ascii_case("never") || values::truth(value) == Some(false);
    if entry.when.expires.is_none() && !means_never {
        return Err(date_fault(found, ", so it never expires"));
    }
    Ok(())
}

/// Keeps even an unreadable date. `3 Sept` is fine, but `soon` and `03/04/2026` are reported.
fn set_date(value: &str, found: Option<Found>, entry: &mut Entry) -> Result<(), Fault> {
    entry.date = Some(found.as_ref().map_or_else(|| value.to_owned(), |found| found.shown(value)));

    if found.as_ref().is_none_or(|found| found.date == Date::Ambiguous) {
        return Err(date_fault(found, ""));
    }
    Ok(())
}

fn date_fault(found: Option<Found>, consequence: &str) -> Fault {
    let is_ambiguous = found.is_some_and(|found| found.date == Date::Ambiguous);
    let cause = if is_ambiguous { "could be two dates" } else { "is not a full date" };
    Fault { message: format!("{cause}{consequence}"), remedy: dates::REMEDY.into() }
}

/// `0003-rsync.md` of `[3. Ship by rsync](0003-rsync.md)`. Anything else stays as it is.
fn successor(written: &str) -> String {
    let target = written.split_once("](").and_then(|(_, rest)| rest.split([')', '#']).next());
    target.map_or_else(|| written.to_owned(), values::link_target)
}

/// The X of `Superseded by X`, or of `Replaced by [X](x.md)`.
fn successor_in_status(status: &str) -> Option<String> {
    let (word, named) = status.split_once(" by ")?;
    let is_sure = WITHDRAWN.match_label(status) == Match::Yes
        || WITHDRAWN.match_label(word) == Match::Yes && named.contains(".md");
    is_sure.then(|| successor(named.trim_matches([' ', '*']).trim_end_matches('.')))
}

/// The status that the fields give, if any: `status: Resolved on Monday`, `done: 2026-01-09`,
/// `superseded by: new.md`. They must have been applied to `entry`.
pub(super) fn stated_status(fields: &Fields, entry: &Entry) -> Option<StatusReading> {
    let is_waiting = entry.kind == Kind::Waiting;
    let done = fields.get(FieldKey::Done).map(|value| values::truth(value) != Some(false));
    if is_waiting && done == Some(true) {
        return Some(StatusReading::sure(Status::Done));
    }
    if !is_waiting && entry.superseded_by.is_some() {
        return Some(StatusReading::sure(Status::Superseded));
    }
    let Some(stated) = fields.get(FieldKey::Status).filter(|value| !value.is_empty()) else {
        return (is_waiting && done.is_some()).then(|| StatusReading::sure(Status::Open));
    };

    let current = match PROVISIONAL.match_label(stated) {
        _ if is_waiting => Status::Open,
        Match::No => Status::Final,
        Match::Perhaps | Match::Yes => Status::Provisional,
    };
    Some(match if is_waiting { DONE } else { WITHDRAWN }.match_label(stated) {
        Match::Yes => StatusReading::sure(entry.kind.obsolete_status()),
        Match::Perhaps => {
            StatusReading { status: current, doubt: Some(format!("status: {stated}")) }
        }
        Match::No => StatusReading::sure(current),
    })
}

impl StatusReading {
    pub(super) fn sure(status: Status) -> Self {
        Self { status, doubt: None }
    }

    /// Sets the status of `entry`, and returns the problem for `doctor` if it is doubtful.
    pub(super) fn settle(self, entry: &mut Entry) -> Option<Problem> {
        entry.status = self.status;
        let words = memkit_core::text::truncate(&self.doubt?, 60);
        let (message, remedy) = if entry.kind == Kind::Waiting {
            (
                format!("is read as open, though `{words}` may mean that it is done"),
                "if so, tick it with `memkit done`; if not, give it a `[ ]` or other words",
            )
        } else {
            (
                format!("is read as in force, though `{words}` may mean that it is not"),
                "give it `status: superseded` or `status: final`",
            )
        };
        Some(Problem::at(&entry.id, message, remedy))
    }
}
