//! `tidy`: moves what is finished or old to the archive, and finds open items that have gone stale.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::fmt;
use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use chrono::{Days, NaiveDate};
use memkit_core::{Entry, EntryId, Kind, Moment, Status, text};
use memkit_pack::Archive;
use memkit_pack::catalog::{Catalog, CatalogFile, Wanted};
use memkit_pack::edits::{self, Kept};
use memkit_pack::format::seed::{Section, SeedFile};
use memkit_pack::format::{self, Format, Item, removal};
use memkit_pack::syntax::open_work;
use memkit_pack::transaction::Transaction;

use super::{forget, lineage};
use crate::kit::Kit;

/// The briefing shows this many diary entries, so they stay however old they are.
const KEPT_ENTRIES: usize = 3;
/// An open item with no date ahead is stale this many days after it was added.
const STALE_DAYS: u64 = 30;

#[derive(Debug, Default)]
pub struct Tidied {
    /// The archive's folder.
    pub archive: String,
    pub done_items: usize,
    pub superseded: usize,
    pub diary_entries: usize,
    pub stale: Vec<Entry>,
    /// The facts that have expired, and whether they were moved.
    pub expired: Vec<Entry>,
    with_expired: Expired,
    /// Files in which the rest would be read differently without what is old.
    left_alone: Vec<String>,
    /// Entries that stay for an open box or a `TODO` in their text.
    with_open_work: Vec<EntryId>,
}

/// What becomes of the facts that have expired. Their owner may rather give them a new date.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Expired {
    #[default]
    Listed,
    Moved,
}

/// Diary entries older than `days` are moved.
pub fn tidy(
    kit: &Kit,
    transaction: &mut Transaction,
    days: u32,
    with_expired: Expired,
) -> Result<Tidied> {
    let archive = kit.shown(&kit.pack()?.archive());
    let mut catalog = transaction.entries(Wanted::Everything);
    let today = kit.env.today();
    let is_expired = |entry: &&Entry| entry.is_expired(today) && !entry.is_obsolete();
    let expired: Vec<Entry> = catalog.entries.iter().filter(is_expired).cloned().collect();
    if with_expired == Expired::Moved && !expired.is_empty() {
        // From the bottom up, so that the lines of the others stay where they are.
        for entry in expired.iter().rev() {
            forget::move_to_archive(kit, transaction, &catalog, entry)?;
        }
        catalog = transaction.entries(Wanted::Everything);
    }

    let stale = catalog.entries.iter().filter(|entry| is_stale(entry, today)).cloned().collect();
    let mut tidied = Tidied { archive, stale, expired, with_expired, ..Tidied::default() };
    archive_obsolete(kit, transaction, &catalog, days, &mut tidied)?;
    let has_changed_in = |folder: &Path| transaction.changed().any(|file| file.starts_with(folder));
    if let Some(private) = kit.pack()?.private()
        && has_changed_in(&private.archive())
    {
        let shared = has_changed_in(&kit.pack()?.archive());
        let others = if shared { format!("{} and ", tidied.archive) } else { String::new() };
        tidied.archive = format!("{others}your private archive");
    }
    transaction.describe("tidy", "");
    Ok(tidied)
}

fn archive_obsolete(
    kit: &Kit,
    transaction: &mut Transaction,
    catalog: &Catalog,
    days: u32,
    tidied: &mut Tidied,
) -> Result<()> {
    let avoids_conflicts = kit.pack()?.avoids_conflicts();
    let is_teams = |entry: &Entry| avoids_conflicts && !entry.is_private();
    for old in catalog.entries.iter().filter(|entry| !is_teams(entry)) {
        lineage::inherit_cues(transaction, catalog, old)?;
    }

    let today = kit.env.today();
    let oldest = today.checked_sub_days(Days::new(days.into())).map(Moment::start_of);
    // The diary that a team has from before is no longer changed.
    let is_movable =
        |entry: &&Entry| entry.is_obsolete() || entry.kind == Kind::Diary && !is_teams(entry);
    let movable = catalog.entries.iter().filter(is_movable);
    let paths: BTreeSet<&str> = movable.map(|entry| entry.id.path.as_str()).collect();

    let mut notes = BTreeSet::new();
    for path in paths {
        let file = &catalog.files[path];
        let content = transaction.text(&file.path)?;
        let mut items = format::parse_masked(file.format, path, &content).items;
        if items.iter().any(|item| item.entry.id.is_whole_file() && item.entry.is_obsolete()) {
            edits::archive_copy(transaction, &file.path)?;
            notes.insert(path);
            continue;
        }

        let as_written = items.clone();
        catalog.finished.close_copies(&mut items);
        let recent = oldest.unwrap_or_default()..Moment::end_of(today);
        let leaving = leaving(items, file.format, &content, recent, &mut tidied.with_open_work);
        match removal::remainder(file.format, path, &content, &as_written, &leaving) {
            Some(remainder) => {
                tidied.count(&leaving);
                move_items(transaction, file, &content, &leaving, remainder)?;
            }
            None => tidied.left_alone.push(path.to_owned()),
        }
    }
    tidied.superseded += notes.len();
    // The index lines go before the files, so that a crash leaves no dead link.
    if !notes.is_empty() {
        edits::unlist(transaction, catalog, |note| notes.contains(note), Kept::OwnWords)?;
    }
    for path in notes {
        transaction.remove(&catalog.files[path].path)?;
    }

    Ok(())
}

/// The `items` that go to the archive, oldest first. Diary entries within `recent` stay, as do
/// entries with open work, which are added to `with_open_work`.
fn leaving(
    items: Vec<Item>,
    format: Format,
    content: &str,
    recent: Range<Moment>,
    with_open_work: &mut Vec<EntryId>,
) -> Vec<Item> {
    let newest = newest_moments(&items, recent.end);
    // A seed file's narrative has limits of its own, and its seed never changes.
    let seed =
        if format == Format::Seed { SeedFile::new(content).span(Section::Seed) } else { None };
    let seed = seed.unwrap_or_default();
    let may_leave = |item: &Item| {
        let is_old = format == Format::Diary
            && item.entry.day().is_some()
            && item.moment < recent.start
            && !newest.contains(&item.moment);
        (item.entry.is_obsolete() || is_old)
            && item.doubt.is_none()
            && !seed.contains(&item.span.start)
    };

    // From the bottom up, so that whatever stays keeps all the items that it is nested in.
    let mut needed = HashSet::new();
    let mut leaving = Vec::new();
    for item in items.into_iter().rev() {
        if !may_leave(&item) || needed.contains(&item.span.start) {
            needed.extend(item.parent);
        } else if holds_open_work(&item, content) {
            needed.extend(item.parent);
            with_open_work.push(item.entry.id);
        } else {
            leaving.push(item);
        }
    }
    leaving.sort_by_key(|item| (item.moment, item.span.start));
    leaving
}

/// Whether `item` has an open box or a `TODO`. Those in a superseded fact no longer count.
fn holds_open_work(item: &Item, content: &str) -> bool {
    let below = content[item.span.clone()].split_once('\n').map_or("", |(_, below)| below);
    !item.entry.is_fact() && !open_work::find(below).is_empty()
}

/// The times of the diary entries that the briefing shows. It skips those dated after `now`.
fn newest_moments(items: &[Item], now: Moment) -> Vec<Moment> {
    let diary = items.iter().filter(|item| item.entry.kind == Kind::Diary && item.moment < now);
    let mut moments: Vec<Moment> = diary.map(|item| item.moment).collect();
    moments.sort_by_key(|&moment| Reverse(moment));
    moments.truncate(KEPT_ENTRIES);
    moments
}

/// `remainder` is the file's `content` without the `items`.
fn move_items(
    transaction: &mut Transaction,
    file: &CatalogFile,
    content: &str,
    items: &[Item],
    remainder: String,
) -> Result<()> {
    if edits::is_empty_item_file(transaction, &file.path, &remainder) {
        edits::archive_copy(transaction, &file.path)?;
        return transaction.remove(&file.path);
    }
    for kind in [Kind::Waiting, Kind::Decision, Kind::Note] {
        let of_kind: Vec<&Item> = items.iter().filter(|item| item.entry.kind == kind).collect();
        edits::archive_items(transaction, &file.path, Archive::of(kind), content, &of_kind)?;
    }
    let diary = items.iter().filter(|item| item.entry.kind == Kind::Diary);
    let entries: Vec<&str> = diary.map(|item| content[item.span.clone()].trim_end()).collect();
    if !entries.is_empty() {
        edits::archive_entries(transaction, &file.path, Archive::Diary, &entries.join("\n\n"))?;
    }
    transaction.write(&file.path, remainder)
}

fn is_stale(entry: &Entry, today: NaiveDate) -> bool {
    let stale_after = entry.when.due.or(entry.day().map(|added| added + Days::new(STALE_DAYS)));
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
        let expired = if self.with_expired == Expired::Moved { self.expired.len() } else { 0 };
        let mut moved = Vec::new();
        for (number, noun) in [
            (self.done_items, "done item"),
            (self.superseded, "superseded entry"),
            (self.diary_entries, "old diary entry"),
            (expired, "expired note"),
        ] {
            if number > 0 {
                moved.push(text::count(number, noun));
            }
        }
        if moved.is_empty() {
            f.write_str("Nothing to move.")?;
        } else {
            write!(f, "Moved to {}: {}.", self.archive, moved.join(", "))?;
        }
        if let Some(first) = self.with_open_work.last() {
            let entries = text::count(self.with_open_work.len(), "entry");
            write!(f, "\nKept for an open box or a TODO in the text: {entries}, such as {first}.")?;
        }
        for file in &self.left_alone {
            write!(
                f,
                "\n{file} was left alone: without its old entries, the others would be read \
                differently. Move them by hand."
            )?;
        }
        Ok(())
    }
}
