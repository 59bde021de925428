//! What is there twice: an item that a merge left in two versions, or two notes with one title.

use std::collections::HashMap;

use memkit_core::{Entry, Kind, Problem, Status, text};
use memkit_pack::Pack;
use memkit_pack::catalog::Catalog;
use memkit_pack::format::list;
use memkit_pack::handoff::Handoff;
use memkit_rank::similarity;

use super::report::{Check, Report};

/// How alike the texts of two items of one day must be to count as versions of one.
const MIN_SIMILARITY: f32 = 0.6;
/// A merge leaves the versions next to each other, so each item is compared with this many.
const NEIGHBOURS: usize = 8;

pub(super) fn check(pack: &Pack, catalog: &Catalog, report: &mut Report) {
    if let Ok(Some(handoff)) = Handoff::read(pack)
        && let Some(problem) = handoff.problem()
    {
        report.add(Check::Merged, problem);
    }

    let in_pack = || catalog.entries.iter().filter(|entry| entry.id.source.is_pack());
    let items: Vec<&Entry> =
        in_pack().filter(|entry| !entry.id.is_whole_file() && entry.kind != Kind::Diary).collect();
    for (at, item) in items.iter().enumerate() {
        let mut earlier = items[at.saturating_sub(NEIGHBOURS)..at].iter();
        if let Some(other) = earlier.find(|other| are_versions(other, item)) {
            let message = format!("may be another version of {}, as a merge leaves them", other.id);
            let remedy = "keep the one that holds; if they are two, make their words differ more";
            report.add(Check::Merged, Problem::at(&item.id, message, remedy));
        }
    }

    check_moved(&items, report);

    let mut titles: HashMap<(String, bool), &Entry> = HashMap::new();
    let facts = in_pack().filter(|entry| entry.is_fact() && entry.is_in_force());
    for note in facts.filter(|fact| has_own_title(fact)) {
        let title = text::spaced_words(&note.title) + &note.group;
        let first = *titles.entry((title, note.is_private())).or_insert(note);
        if first.id != note.id && !report.has_duplicate(&note.id) {
            let message = format!("has the same title as {}", first.id);
            let remedy = "mark the older one `status: superseded`, or give one another title";
            report.add(Check::Duplicate, Problem::at(&note.id, message, remedy));
        }
    }
}

/// One side of a merge moved an item under `## Done`, and the other kept it where it was.
fn check_moved(items: &[&Entry], report: &mut Report) {
    fn identity(entry: &Entry) -> (&str, &str, &Option<String>, u32) {
        (&entry.id.path, &entry.body, &entry.date, entry.repeat)
    }
    let moved = items.iter().filter(|item| item.is_obsolete() && list::says_done(&item.group));
    let moved: HashMap<_, &Entry> = moved.map(|&item| (identity(item), item)).collect();
    for item in items.iter().filter(|item| item.status == Status::Open) {
        if let Some(done) = moved.get(&identity(item)).filter(|done| done.group != item.group) {
            let message = format!("is open, but {} has it as done, as a merge leaves it", done.id);
            let remedy = "remove it if it is done; if it is meant anew, make its words differ";
            report.add(Check::Merged, Problem::at(&item.id, message, remedy));
        }
    }
}

/// Whether two items differ only in their fields, or are of one day and differ in a word or two.
fn are_versions(one: &Entry, other: &Entry) -> bool {
    fn place(entry: &Entry) -> (&str, &str, &Option<String>, u32, Kind) {
        (&entry.id.path, &entry.group, &entry.date, entry.repeat, entry.kind)
    }
    if place(one) != place(other) || one.is_obsolete() && other.is_obsolete() {
        return false;
    }
    if one.body == other.body {
        return true;
    }
    if one.kind != Kind::Waiting || one.date.is_none() {
        return false;
    }
    let (one, other) = (text::spaced_words(&one.body), text::spaced_words(&other.body));
    let (shorter, longer) = if one.len() < other.len() { (one, other) } else { (other, one) };
    // `Review PR 12` and `Review PR 13` are different items.
    let numbers = |words: &str| words.replace(|c: char| !c.is_numeric(), "");
    longer.starts_with(&shorter)
        || numbers(&shorter) == numbers(&longer)
            && similarity::between(&shorter, &longer) >= MIN_SIMILARITY
}

/// An item's title is just the start of its text, unless that is in bold. A file that is named
/// alike in every folder, such as `README.md`, has none either.
fn has_own_title(entry: &Entry) -> bool {
    if entry.id.is_whole_file() {
        !entry.title.eq_ignore_ascii_case("readme")
    } else {
        entry.body.starts_with("**")
    }
}
