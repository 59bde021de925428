//! `log`, `wait` and `done`: the diary and the waiting list.

use anyhow::{Result, bail};
use chrono::{NaiveDate, TimeZone, Utc};
use memkit_core::dates::{self, Date};
use memkit_core::{Entry, Kind, Status, Triggers, text, usage};
use memkit_pack::draft::Draft;
use memkit_pack::seed::{Section, SeedFile};
use memkit_pack::{Format, Part, diary, lines, list};

use crate::catalog::Catalog;
use crate::{Kit, input};

pub fn log(kit: &Kit, draft: &mut Draft, words: &str) -> Result<String> {
    kit.require_pack()?;
    let (path, words) = (kit.project.file(Part::Diary), input::required("the entry", words)?);
    draft.update(&path, &kit.blank(Part::Diary), |old| match SeedFile::new(old) {
        file if kit.is_seed() => file.with_body(
            Section::Full,
            &diary::add(file.body(Section::Full), &diary::render(kit.env.now, "", &words, 3)),
        ),
        _ => diary::add(old, &diary::render(kit.env.now, "", &words, 2)),
    })?;
    Ok(format!("Logged in {}.", kit.project.shown(&path)))
}

/// An open item as it is asked for.
#[derive(Clone, Debug, Default)]
pub struct Promise {
    pub text: String,
    pub paths: Vec<String>,
    pub commands: Vec<String>,
    pub due: Option<String>,
    pub owner: Option<String>,
}

pub fn wait(kit: &Kit, draft: &mut Draft, promise: &Promise) -> Result<String> {
    kit.require_pack()?;
    let words = text::one_line(&input::required("the item", &promise.text)?);
    let mut entry = Entry {
        kind: Kind::Waiting,
        status: Status::Open,
        body: words.clone(),
        ..Entry::default()
    };
    // Fields typed at the end, as the file has them, are taken as meant. Nothing else is.
    if let Some(typed) = list::read_one(&words, Kind::Waiting).filter(|typed| {
        typed.body != words
            && typed.status == Status::Open
            && typed.date.is_none()
            && typed.triggers.guard.is_none()
            && words.ends_with(')')
    }) {
        let said = list::read_one(&typed.body, Kind::Waiting).unwrap_or_default().triggers;
        let given = |all: Vec<String>, said: &[String]| {
            all.into_iter().filter(|value| !said.contains(value)).collect()
        };
        let triggers = Triggers {
            paths: given(typed.triggers.paths, &said.paths),
            commands: given(typed.triggers.commands, &said.commands),
            keywords: typed.triggers.keywords,
            due: typed.triggers.due,
            ..Triggers::default()
        };
        if triggers != Triggers::default() || typed.owner.is_some() {
            entry = Entry { body: typed.body, owner: typed.owner, triggers, ..entry };
        }
    }
    entry.triggers.paths.extend_from_slice(&promise.paths);
    entry.triggers.commands.extend_from_slice(&promise.commands);
    entry.triggers = input::triggers(&entry.triggers)?;
    entry.triggers.due =
        promise.due.as_deref().map(|due| day(due, kit)).transpose()?.or(entry.triggers.due);
    entry.owner = input::list("the owner", promise.owner.as_slice())?.pop().or(entry.owner);
    entry.date = Some(kit.env.today().to_string());

    let path = kit.project.file(Part::Waiting);
    let (source, old) =
        (kit.project.shown(&path), draft.read(&path)?.unwrap_or_else(|| kit.blank(Part::Waiting)));
    // The reader takes a line just like a ticked one for what a merge left behind, so that one goes.
    let is_twin = |item: &memkit_pack::Item| {
        item.entry.status == Status::Done
            && item.entry.fingerprint() == entry.fingerprint()
            && item.entry.date == entry.date
    };
    let twins: Vec<_> = memkit_pack::parse(
        if kit.is_seed() { Format::Seed } else { Format::List(Kind::Waiting) },
        &source,
        &old,
    )
    .items
    .into_iter()
    .filter(is_twin)
    .map(|item| item.span)
    .collect();
    for twin in &twins {
        crate::archive::append(kit, draft, memkit_pack::Archive::Items, &old[twin.clone()])?;
    }
    let (old, line) =
        (lines::remove(&old, twins), list::render(&entry, memkit_pack::format::Weight::Minor));
    draft.write(
        &path,
        if kit.is_seed() {
            SeedFile::new(&old).with_item(Section::Flags, Some("open"), &line)
        } else {
            list::add(&old, &lines::scan(&old), &line)
        },
    )?;

    let written = memkit_pack::parse(Format::List(Kind::Waiting), &source, &line);
    let Triggers { due, condition, paths, commands, .. } =
        written.items.first().map(|item| item.entry.triggers.clone()).unwrap_or_default();
    let fires: Vec<String> = condition
        .map(|words| format!("\"{}\"", text::clip(&words, 50)))
        .into_iter()
        .chain(paths)
        .chain(commands)
        .chain(due.map(|due| due.to_string()))
        .collect();
    Ok(match written.problems.first() {
        Some(problem) => format!("Added to {source}, but {}: give --due.", problem.message),
        None if fires.is_empty() => format!("Added to {source}."),
        None => format!("Added to {source}; fires on {}.", text::clip(&fires.join(", "), 120)),
    })
}

/// A date, or words such as "friday" or "in 2 weeks".
fn day(words: &str, kit: &Kit) -> Result<NaiveDate> {
    let today = kit.env.today();
    match dates::find(words).map(|found| found.date) {
        Some(Date::Day(day)) => return Ok(day),
        Some(Date::Ambiguous) => usage!("--due {words} could be two dates; {}", dates::REMEDY),
        Some(Date::NoYear { month, day }) => {
            let this_year = chrono::Datelike::year(&today);
            return Ok((this_year..)
                .filter_map(|year| NaiveDate::from_ymd_opt(year, month, day))
                .find(|&day| day >= today)
                .expect("the day comes again"));
        }
        Some(Date::Month { year, month }) => {
            return Ok(NaiveDate::from_ymd_opt(year, month, 1).expect("every month has a first"));
        }
        None => {}
    }
    let lower = words.trim().to_lowercase();
    let phrase = lower
        .trim_start_matches("in ")
        .trim_start_matches("on ")
        .replacen("a ", "1 ", 1)
        .replace("next week", "1 week")
        .replace("next month", "1 month");
    // The library reads any word that starts like a day or a month, such as "monitor", as one.
    let is_known = |word: &str| {
        let is_unit =
            ["next", "this", "today", "tomorrow", "day", "week", "month", "year", "d", "w"]
                .contains(&word.trim_end_matches('s'));
        word.is_empty()
            || is_unit
            || word.parse::<chrono::Weekday>().is_ok()
            || dates::month_named(word).is_some()
    };
    let is_plain = phrase.contains(char::is_alphabetic)
        && phrase.len() < 20
        && phrase.split(|sign: char| !sign.is_alphabetic()).all(is_known)
        && !phrase.split(|sign: char| !sign.is_ascii_digit()).any(|digits| digits.len() > 3);
    match is_plain.then(|| {
        interim::parse_date_string(
            &phrase,
            Utc.from_utc_datetime(&kit.env.now),
            interim::Dialect::Us,
        )
    }) {
        // On a Friday, "friday" is the next one.
        Some(Ok(time))
            if time.date_naive() <= today && phrase.ends_with("day") && phrase != "today" =>
        {
            Ok(time.date_naive() + chrono::Days::new(7))
        }
        Some(Ok(time)) => Ok(time.date_naive()),
        _ => usage!(
            "--due {words} is not a date; give one like 2027-01-15, friday or \"in 2 weeks\""
        ),
    }
}

pub fn done(kit: &Kit, draft: &mut Draft, id: &str) -> Result<String> {
    kit.require_pack()?;
    let mut catalog = Catalog::of(kit, |entry| entry.kind == Kind::Waiting);
    let finished: Vec<Entry> =
        catalog.entries.extract_if(.., |entry| entry.status == Status::Done).collect();
    let entry = match (
        catalog.select(id, "open item", "memkit list --kind waiting"),
        memkit_core::Selector::new(id)
            .select(&finished, memkit_core::Sought { noun: "", listing: "" }),
    ) {
        (Ok(entry), _) => entry,
        (Err(_), Ok(finished)) => bail!(
            "`{}` is done already; `memkit list --kind waiting` shows what is open",
            text::clip(&finished.title, 60)
        ),
        (Err(error), _) => return Err(error),
    };
    let found = catalog.locate(draft, entry)?;
    draft.write(
        &found.path,
        list::annotate(&found.text, &found.item, list::Annotation::Done(kit.env.today())),
    )?;
    Ok(format!("Done: {}", text::clip(&entry.title, 80)))
}
