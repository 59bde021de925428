//! `tidy`: moves what is finished or old to the archive, and finds open items that have gone stale.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt;

use anyhow::Result;
use chrono::{Days, NaiveDate};
use memkit_core::{Entry, Kind, Link, Moment, Status, When, text};
use memkit_pack::Archive;
use memkit_pack::catalog::{Catalog, CatalogFile, Wanted};
use memkit_pack::format::seed::{Section, SeedFile};
use memkit_pack::format::{self, Format, Item};
use memkit_pack::syntax::lines;
use memkit_pack::transaction::Transaction;

use crate::kit::Kit;

/// The briefing shows this many diary entries, so they stay however old they are.
const KEPT_ENTRIES: usize = 3;
/// An open item with no date ahead is stale this many days after it was added.
const STALE_DAYS: u64 = 30;

/// Where the items of each kind go.
const DESTINATIONS: [(Kind, Archive); 4] = [
    (Kind::Waiting, Archive::Items),
    (Kind::Decision, Archive::Decisions),
    (Kind::Note, Archive::Notes),
    (Kind::Diary, Archive::Diary),
];

#[derive(Debug, Default)]
pub struct Tidied {
    /// The archive's folder.
    pub archive: String,
    pub done_items: usize,
    pub superseded: usize,
    pub diary_entries: usize,
    pub stale: Vec<Entry>,
}

/// Diary entries older than `days` are moved.
pub fn tidy(kit: &Kit, transaction: &mut Transaction, days: u32) -> Result<Tidied> {
    let mut tidied = Tidied { archive: kit.shown(&kit.pack()?.archive()), ..Tidied::default() };
    let catalog = transaction.entries(Wanted::Everything);
    for old in catalog.entries.iter().filter(|entry| entry.status == Status::Superseded) {
        hand_down_words(transaction, &catalog, old)?;
    }

    let today = kit.env.today();
    let oldest = today.checked_sub_days(Days::new(days.into())).map(Moment::start_of);
    let movable =
        catalog.entries.iter().filter(|entry| entry.is_over() || entry.kind == Kind::Diary);
    let paths: BTreeSet<&str> = movable.map(|entry| entry.id.path.as_str()).collect();

    let mut notes = BTreeSet::new();
    for path in paths {
        let file = &catalog.files[path];
        let content = transaction.text(&file.path)?;
        let items = format::parse(file.format, path, &content).items;
        if items.iter().any(|item| item.entry.id.is_whole_file() && item.entry.is_over()) {
            transaction.archive_copy(&file.path)?;
            notes.insert(path);
        } else {
            let leaving = leaving(items, file.format, &content, oldest.unwrap_or_default());
            tidied.count(&leaving);
            move_items(transaction, file, &content, leaving)?;
        }
    }

    tidied.superseded += notes.len();
    remove_notes(transaction, &catalog, &notes)?;
    tidied.stale = catalog.entries.iter().filter(|entry| is_stale(entry, today)).cloned().collect();
    transaction.describe("tidy", "");
    Ok(tidied)
}

/// Gives a superseded note's title and cues to its successor as cues, so that a prompt in the old
/// words still finds it once the old note is in the archive.
fn hand_down_words(transaction: &mut Transaction, catalog: &Catalog, old: &Entry) -> Result<()> {
    let successors =
        std::iter::successors(catalog.successor(old), |entry| catalog.successor(entry));
    let current =
        successors.take(Link::MOST_SUCCESSORS).find(|entry| entry.status != Status::Superseded);
    let Some(current) = current.filter(|entry| !catalog.is_dead_link(entry)) else { return Ok(()) };

    let mut cues = vec![text::clip(&old.title, 80)];
    cues.extend_from_slice(&old.cues);
    transaction.edit(catalog, current)?.add_when(When::of_cues(cues))?;
    Ok(())
}

/// Those of a file's `items` that go to the archive, oldest first.
fn leaving(mut items: Vec<Item>, format: Format, content: &str, oldest: Moment) -> Vec<Item> {
    let newest = newest_moments(&items);
    let parents = starts_of_open_parents(&items, content);
    // A seed file's narrative has limits of its own, and its seed never changes.
    let seed =
        if format == Format::Seed { SeedFile::new(content).span(Section::Seed) } else { None };
    let seed = seed.unwrap_or_default();

    items.retain(|item| {
        let is_old = format == Format::Diary
            && item.entry.day().is_some()
            && item.moment < oldest
            && !newest.contains(&item.moment);
        let must_stay = seed.contains(&item.span.start) || parents.contains(&item.span.start);
        (item.entry.is_over() || is_old) && !must_stay
    });
    items.sort_by_key(|item| (item.moment, item.span.start));
    items
}

fn newest_moments(items: &[Item]) -> Vec<Moment> {
    let diary = items.iter().filter(|item| item.entry.kind == Kind::Diary);
    let mut moments: Vec<Moment> = diary.map(|item| item.moment).collect();
    moments.sort_by_key(|&moment| Reverse(moment));
    moments.truncate(KEPT_ENTRIES);
    moments
}

/// Where the items start that have an open one nested under them.
fn starts_of_open_parents(items: &[Item], content: &str) -> BTreeSet<usize> {
    let indent = |item: &Item| item.span.len() - content[item.span.clone()].trim_start().len();
    let mut in_order: Vec<&Item> = items.iter().collect();
    in_order.sort_by_key(|item| item.span.start);

    let mut starts = BTreeSet::new();
    for (at, item) in in_order.iter().enumerate() {
        let mut nested = in_order[at + 1..].iter().take_while(|next| indent(next) > indent(item));
        if nested.any(|next| next.entry.status == Status::Open) {
            starts.insert(item.span.start);
        }
    }
    starts
}

fn move_items(
    transaction: &mut Transaction,
    file: &CatalogFile,
    content: &str,
    items: Vec<Item>,
) -> Result<()> {
    for (kind, archive) in DESTINATIONS {
        let of_kind = items.iter().filter(|item| item.entry.kind == kind);
        let texts: Vec<&str> = of_kind.map(|item| content[item.span.clone()].trim_end()).collect();
        if !texts.is_empty() {
            let between = if kind == Kind::Diary { "\n\n" } else { "\n" };
            transaction.archive_entries(&file.path, archive, &texts.join(between))?;
        }
    }
    transaction.write(&file.path, lines::remove(content, items.into_iter().map(|item| item.span)))
}

/// The index lines go before the files, so that a crash leaves no dead link.
fn remove_notes(
    transaction: &mut Transaction,
    catalog: &Catalog,
    paths: &BTreeSet<&str>,
) -> Result<()> {
    if !paths.is_empty() {
        transaction.unlist(catalog, |note| paths.contains(note))?;
    }
    for &path in paths {
        transaction.remove(&catalog.files[path].path)?;
    }
    Ok(())
}

fn is_stale(entry: &Entry, today: NaiveDate) -> bool {
    let stale_after = entry.triggers.due.or(entry.day().map(|added| added + Days::new(STALE_DAYS)));
    entry.status == Status::Open && stale_after.is_some_and(|day| day < today)
}

impl Tidied {
    fn count(&mut self, moved: &[Item]) {
        for item in moved {
            match item.entry.kind {
                Kind::Waiting => self.done_items += 1,
                Kind::Diary => self.diary_entries += 1,
                _ => self.superseded += 1,
            }
        }
    }
}

impl fmt::Display for Tidied {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut moved = Vec::new();
        for (number, noun) in [
            (self.done_items, "done item"),
            (self.superseded, "superseded entry"),
            (self.diary_entries, "old diary entry"),
        ] {
            if number > 0 {
                moved.push(text::count(number, noun));
            }
        }
        if moved.is_empty() {
            return f.write_str("Nothing to move.");
        }
        write!(f, "Moved to {}: {}.", self.archive, moved.join(", "))
    }
}
