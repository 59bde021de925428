//! Puts the fields of an item or a note into its entry.

use memkit_core::dates::{self, Date, Found};
use memkit_core::{Entry, Kind, Problem, Status};

use crate::syntax::fields::{Field, FieldKey, Fields};
use crate::syntax::values;

/// What a `status` may start with, for an open item and for a fact.
const DONE: [&str; 6] = ["done", "closed", "resolved", "complete", "✅", "✓"];
const SUPERSEDED: [&str; 6] =
    ["superseded", "reversed", "replaced", "deprecated", "obsolete", "rejected"];
const PROVISIONAL: [&str; 2] = ["provisional", "tentative"];

/// Puts `fields` into `entry`, and reports those that can't be read.
pub(super) fn apply(fields: &Fields, entry: &mut Entry, problems: &mut Vec<Problem>) {
    for field in fields.iter() {
        let Some(value) = field.values.first().filter(|value| !value.is_empty()) else { continue };
        if let Err(Fault { cause, remedy }) = set(field, value, entry) {
            let message = format!("`{}: {value}` {cause}", field.key);
            problems.push(Problem::new(&entry.id.path, entry.id.line(), message, remedy));
        }
    }

    if let Some(status) = stated_status(fields, entry) {
        entry.status = status;
    }
}

/// What is wrong with a field's value.
struct Fault {
    cause: String,
    remedy: &'static str,
}

/// `value` is the field's first.
fn set(field: &Field, value: &str, entry: &mut Entry) -> Result<(), Fault> {
    match field.key {
        FieldKey::Paths => entry.triggers.paths.extend_from_slice(&field.values),
        FieldKey::Commands => entry.triggers.commands.extend_from_slice(&field.values),
        FieldKey::Keywords => entry.triggers.keywords.extend_from_slice(&field.values),
        FieldKey::Cues => entry.cues.extend_from_slice(&field.values),
        FieldKey::Owner => entry.owner = Some(value.to_owned()),
        FieldKey::Type => entry.note_type = value.to_lowercase().parse().ok(),
        FieldKey::SupersededBy => entry.superseded_by = Some(value.to_owned()),
        FieldKey::Always => set_always(value, entry)?,
        FieldKey::Guard => set_guard(value, entry)?,
        FieldKey::Due => set_due(value, entry)?,
        FieldKey::Date => set_date(value, entry)?,
        // `stated_status` reads the first two, and the reader of lists the weight.
        FieldKey::Status | FieldKey::Done | FieldKey::Weight => {}
    }
    Ok(())
}

fn set_always(value: &str, entry: &mut Entry) -> Result<(), Fault> {
    let Some(always) = values::truth(value) else {
        let cause = "is neither true nor false, so this is no standing rule".to_owned();
        return Err(Fault { cause, remedy: "write `always: true`" });
    };
    entry.triggers.always = always && entry.is_fact();
    Ok(())
}

fn set_guard(value: &str, entry: &mut Entry) -> Result<(), Fault> {
    let Ok(guard) = value.parse() else {
        let cause = "is not a guard, so nothing is guarded".to_owned();
        return Err(Fault { cause, remedy: "write once, ask or deny" });
    };
    entry.triggers.guard = Some(guard);
    Ok(())
}

/// A due date must name one day: `15 Jan 2027`, not `15 Jan`.
fn set_due(value: &str, entry: &mut Entry) -> Result<(), Fault> {
    let found = dates::find(value);
    let Some(day) = found.as_ref().and_then(Found::day) else {
        let cause = format!("{}, so it never fires", why_no_day(found.as_ref()));
        return Err(Fault { cause, remedy: dates::REMEDY });
    };
    entry.triggers.due = Some(day);
    Ok(())
}

/// The date is kept in any case. `3 Sept` will do, but `soon` and `03/04/2026` are reported.
fn set_date(value: &str, entry: &mut Entry) -> Result<(), Fault> {
    let found = dates::find(value);
    entry.date = Some(found.as_ref().map_or_else(|| value.to_owned(), |found| found.shown(value)));

    if found.as_ref().is_none_or(|found| found.date == Date::Ambiguous) {
        return Err(Fault { cause: why_no_day(found.as_ref()).to_owned(), remedy: dates::REMEDY });
    }
    Ok(())
}

fn why_no_day(found: Option<&Found>) -> &'static str {
    match found {
        Some(Found { date: Date::Ambiguous, .. }) => "could be two dates",
        _ => "is not a full date",
    }
}

/// The status that the fields give, if any: `status: Resolved on Monday`, `done: 2026-01-09`,
/// `superseded by: new.md`.
fn stated_status(fields: &Fields, entry: &Entry) -> Option<Status> {
    let status = fields.get(FieldKey::Status).unwrap_or("").to_lowercase();

    if entry.kind == Kind::Waiting {
        let is_ticked = !matches!(fields.get(FieldKey::Done), None | Some("no" | "false"));
        return (is_ticked || starts_with_any(&status, &DONE)).then_some(Status::Done);
    }

    if entry.superseded_by.is_some() || starts_with_any(&status, &SUPERSEDED) {
        Some(Status::Superseded)
    } else if starts_with_any(&status, &PROVISIONAL) {
        Some(Status::Provisional)
    } else if status.starts_with("final") {
        Some(Status::Final)
    } else {
        None
    }
}

fn starts_with_any(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.starts_with(word))
}
