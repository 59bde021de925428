//! `tidy`: moves what is finished or old to the archive, and finds open items that have gone stale.

use std::collections::BTreeSet;

use anyhow::Result;
use chrono::Days;
use memkit_core::{Entry, Kind, Status, text};
use memkit_pack::draft::Draft;
use memkit_pack::seed::{Section, SeedFile};
use memkit_pack::{Archive, Format, Item, lines};
use serde::Serialize;

use crate::catalog::Catalog;
use crate::{Kit, archive, cues, facts};

/// The briefing shows this many diary entries, so they stay however old they are.
const KEPT_ENTRIES: usize = 3;
/// An open item with no date ahead is stale this many days after it was added.
const STALE_DAYS: u64 = 30;

#[derive(Debug, Default, Serialize)]
pub struct Tidied {
    pub done_items: usize,
    pub superseded: usize,
    pub diary_entries: usize,
    pub stale: Vec<Entry>,
}

/// Diary entries older than `days` are moved.
pub fn tidy(kit: &Kit, draft: &mut Draft, days: u32) -> Result<Tidied> {
    kit.require_pack()?;
    let (catalog, today, mut tidied) =
        (Catalog::of(kit, |_| true), kit.env.today(), Tidied::default());
    let superseded = || catalog.entries.iter().filter(|entry| entry.status == Status::Superseded);
    for old in superseded() {
        hand_down_words(kit, draft, &catalog, old)?;
    }
    let oldest = today
        .checked_sub_days(Days::new(days.into()))
        .map(memkit_core::Moment::start_of)
        .unwrap_or_default();
    let is_over = |entry: &Entry| matches!(entry.status, Status::Done | Status::Superseded);
    let mut notes = BTreeSet::new();
    for source in catalog
        .entries
        .iter()
        .filter(|entry| is_over(entry) || entry.kind == Kind::Diary)
        .map(|entry| &entry.id.path)
        .collect::<BTreeSet<_>>()
    {
        let (path, role) = &catalog.files[source];
        let content = draft.read(path)?.unwrap_or_default();
        let mut items = memkit_pack::parse(*role, source, &content).items;
        if items.iter().any(|item| item.entry.id.is_whole_file() && is_over(&item.entry)) {
            archive::file(kit, draft, path, &content)?;
            notes.insert(source.as_str());
            continue;
        }
        items.sort_by_key(|item| std::cmp::Reverse((item.moment, item.entry.day().is_some())));
        let newest: Vec<_> = items
            .iter()
            .filter(|item| item.entry.kind == Kind::Diary)
            .take(KEPT_ENTRIES)
            .map(|item| item.moment)
            .collect();
        // A seed file's narrative has limits of its own, and its seed never changes.
        let is_old = |item: &Item| {
            *role == Format::Diary
                && item.entry.day().is_some()
                && item.moment < oldest
                && !newest.contains(&item.moment)
        };
        let seed = SeedFile::new(&content)
            .span(Section::Seed)
            .filter(|_| *role == Format::Seed)
            .unwrap_or_default();
        // An item stays while one nested under it is open.
        let indent = |item: &Item| {
            content[item.span.clone()].len() - content[item.span.clone()].trim_start().len()
        };
        let mut in_order: Vec<&Item> = items.iter().collect();
        in_order.sort_by_key(|item| item.span.start);
        let has_open_part = |at: &usize| {
            in_order[at + 1..]
                .iter()
                .take_while(|next| indent(next) > indent(in_order[*at]))
                .any(|next| next.entry.status == Status::Open)
        };
        let parents: BTreeSet<usize> =
            (0..in_order.len()).filter(has_open_part).map(|at| in_order[at].span.start).collect();
        items.retain(|item| {
            (is_over(&item.entry) || is_old(item))
                && !seed.contains(&item.span.start)
                && !parents.contains(&item.span.start)
        });
        items.sort_by_key(|item| (item.moment, item.span.start));
        for (kind, archive, count) in [
            (Kind::Waiting, Archive::Items, 0),
            (Kind::Decision, Archive::Decisions, 1),
            (Kind::Note, Archive::Notes, 1),
            (Kind::Diary, Archive::Diary, 2),
        ] {
            let texts: Vec<&str> = items
                .iter()
                .filter(|item| item.entry.kind == kind)
                .map(|item| content[item.span.clone()].trim_end())
                .collect();
            *[&mut tidied.done_items, &mut tidied.superseded, &mut tidied.diary_entries][count] +=
                texts.len();
            if !texts.is_empty() {
                archive::append(
                    kit,
                    draft,
                    archive,
                    &texts.join(if kind == Kind::Diary { "\n\n" } else { "\n" }),
                )?;
            }
        }
        draft.write(path, lines::remove(&content, items.into_iter().map(|item| item.span)))?;
    }
    if !notes.is_empty() {
        facts::unlist(draft, &catalog, |note| notes.contains(note))?;
    }
    tidied.superseded += notes.len();
    notes.into_iter().try_for_each(|source| draft.remove(&catalog.files[source].0))?;
    let is_stale = |entry: &&Entry| match entry.triggers.due {
        Some(due) => due < today,
        None => entry.day().is_some_and(|added| added + Days::new(STALE_DAYS) < today),
    };
    tidied.stale = catalog
        .entries
        .iter()
        .filter(|entry| entry.status == Status::Open)
        .filter(is_stale)
        .cloned()
        .collect();
    Ok(tidied)
}

/// Gives a superseded note's title and cues to its successor as cues, so that a prompt in the old
/// words still finds it once the old note is in the archive.
fn hand_down_words(kit: &Kit, draft: &mut Draft, catalog: &Catalog, old: &Entry) -> Result<()> {
    let successor = |entry: &Entry| {
        let named = memkit_core::Link::to_successor(entry)?.key();
        catalog.entries.iter().find(|other| {
            memkit_core::Link::to(other).key() == named
                && (other.id.is_whole_file() || other.status != Status::Superseded)
        })
    };
    match std::iter::successors(successor(old), |entry| successor(entry))
        .take(100)
        .find(|entry| entry.status != Status::Superseded)
    {
        Some(current) => cues::add_to(
            kit,
            draft,
            catalog,
            current,
            [vec![text::clip(&old.title, 80)], old.cues.clone()].concat(),
        )
        .map(drop),
        None => Ok(()),
    }
}
