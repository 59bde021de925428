//! `wait`: puts a promise on the waiting list.

use std::fmt;

use anyhow::Result;
use chrono::Weekday;
use memkit_core::{Effect, Entry, Kind, ListKey, Problem, Status, When, text};
use memkit_pack::catalog::Wanted;
use memkit_pack::format::list;
use memkit_pack::transaction::{NewEntry, Transaction};
use memkit_pack::{Audience, Part};

use super::due;
use crate::kit::Kit;

/// An open item as it is asked for.
#[derive(Clone, Debug, Default)]
pub struct Promise {
    pub text: String,
    /// The paths and commands that bring it up.
    pub when: When,
    /// A date, or words such as "friday".
    pub due: Option<String>,
    pub owner: Option<String>,
}

#[derive(Debug)]
pub struct Promised {
    pub path: String,
    /// Whether the list had it already, so that no second copy was written.
    pub was_there: bool,
    /// Those that were given, and those in its own words.
    pub when: When,
    /// What is wrong with a date in its words.
    pub problem: Option<Problem>,
    /// Words such as "tomorrow", which give it no date.
    loose_day: Option<String>,
    is_private: bool,
}

pub fn wait(kit: &Kit, transaction: &mut Transaction, promise: &Promise) -> Result<Promised> {
    kit.pack()?;
    let entry = checked(kit, promise)?;
    let is_private = kit.audience == Audience::Private;
    let mut items = transaction.entries(Wanted::Items).entries.into_iter();
    if let Some(old) = items.find(|old| old.id.source == kit.source() && is_same(old, &entry)) {
        return Ok(Promised {
            path: old.id.path,
            was_there: true,
            when: old.when,
            problem: None,
            loose_day: None,
            is_private,
        });
    }

    let added =
        kit.append(transaction, Part::Waiting, &NewEntry { entry, ..NewEntry::default() })?;
    transaction.describe("wait", &added.entry.body);
    let problem = added.problems.into_iter().next();
    Ok(Promised {
        path: added.path,
        was_there: false,
        loose_day: loose_day(&added.entry.body).filter(|_| added.entry.when.due.is_none()),
        when: added.entry.when,
        problem,
        is_private,
    })
}

fn checked(kit: &Kit, promise: &Promise) -> Result<Entry> {
    let words = text::one_line(&kit.input.required("the item", &promise.text)?);
    let mut entry = with_typed_fields(&words).unwrap_or(Entry { body: words, ..Entry::default() });
    entry.kind = Kind::Waiting;
    entry.status = Status::Open;
    entry.date = Some(kit.env.today().to_string());

    entry.when.merge(promise.when.clone());
    entry.when = kit.input.when(&entry.when)?;
    if let Some(words) = &promise.due {
        entry.when.due = Some(due::day("--due", words, kit.env.now)?);
    }
    entry.owner = kit.input.list("the owner", promise.owner.as_slice())?.pop().or(entry.owner);
    Ok(entry)
}

/// `Ship it (owner: Kim; due: 2027-01-15)`, typed as the file would have it, is taken as meant.
/// Nothing else is: a status, a date or a guard in the brackets leaves them as text.
fn with_typed_fields(words: &str) -> Option<Entry> {
    let typed = list::read_one(words, Kind::Waiting)?;
    let is_plain =
        typed.status == Status::Open && typed.date.is_none() && typed.when.guard.is_none();
    if !words.ends_with(')') || typed.body == words || !is_plain {
        return None;
    }

    let when = When { condition: None, ..typed.when.triggers() };
    let mut entry = Entry { body: typed.body, owner: typed.owner, when, ..Entry::default() };
    list::drop_implied(&mut entry);
    (!entry.when.is_empty() || entry.owner.is_some()).then_some(entry)
}

/// A day that is named from today, which the file can't read back as a date.
fn loose_day(body: &str) -> Option<String> {
    let body = body.to_lowercase();
    let words: Vec<&str> = body.split(|sign: char| !sign.is_alphabetic()).collect();
    let is_weekday = |word: &str| word.ends_with("day") && word.parse::<Weekday>().is_ok();
    let pair = words.windows(2).find(|pair| match pair {
        ["next", "week" | "month"] => true,
        ["by" | "on" | "before" | "until" | "next" | "this", day] => is_weekday(day),
        _ => false,
    });
    pair.map(|pair| pair.join(" ")).or(words.contains(&"tomorrow").then(|| "tomorrow".into()))
}

/// Whether `old` is open, and is the very promise that `new` would be.
fn is_same(old: &Entry, new: &Entry) -> bool {
    let (had, asked) = (&old.when, &new.when);
    let said = list::read_one(&new.body, Kind::Waiting).unwrap_or_default();
    old.status == Status::Open
        && (&old.body, &old.date) == (&new.body, &new.date)
        && old.owner == new.owner.clone().or(said.owner)
        && had.due == asked.due.or(said.when.due)
        && ListKey::all()
            .filter(|key| key.spec().effect == Effect::Triggers)
            .all(|key| had[key] == [&asked[key][..], &said.when[key]].concat())
}

impl fmt::Display for Promised {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { path, was_there, when, problem, loose_day, is_private } = self;
        let path = if *is_private { &format!("your private list, {path}") } else { path };
        if *was_there {
            return write!(f, "Already in {path}.");
        }
        if let Some(problem) = problem {
            return write!(f, "Added to {path}, but {}: give --due.", problem.message);
        }
        if let Some(day) = loose_day {
            return write!(f, "Added to {path}, but \"{day}\" gives it no date: give --due.");
        }

        let mut fires_on = Vec::new();
        fires_on
            .extend(when.condition.iter().map(|words| format!("\"{}\"", text::clip(words, 50))));
        fires_on.extend_from_slice(&when[ListKey::Paths]);
        fires_on.extend_from_slice(&when[ListKey::Commands]);
        fires_on.extend(when.due.map(|due| due.to_string()));
        if fires_on.is_empty() {
            write!(f, "Added to {path}.")
        } else {
            write!(f, "Added to {path}; fires on {}.", text::clip(&fires_on.join(", "), 120))
        }
    }
}
