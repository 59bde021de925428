//! `seed lesson`: keeps a lesson, of which there are ten at most.

use anyhow::{Result, ensure};
use memkit_core::{Entry, Kind, Selector, SelectorTarget};
use memkit_pack::format::Item;
use memkit_pack::format::seed::{Section, SeedFile};
use memkit_pack::syntax::lines;
use memkit_pack::transaction::Transaction;
use memkit_pack::{Archive, edits};

use super::file;
use crate::kit::Kit;

pub(crate) const MAX_LESSONS: usize = 10;
const MAX_LINES: usize = 5;

pub fn lesson(
    kit: &Kit,
    transaction: &mut Transaction,
    words: &str,
    replaces: Option<&Selector>,
) -> Result<String> {
    let (path, mut content) = file::open(kit, transaction)?;
    let words = kit.input.required("the lesson", words)?;
    let length = words.lines().count();
    ensure!(
        length <= MAX_LINES,
        "the lesson has {length} lines, and {MAX_LINES} is the most; shorten it"
    );

    let lessons = SeedFile::new(&content).items(&kit.shown(&path), Section::Lessons);
    let mut count = lessons.len();
    if let Some(old) = replaces {
        let old = select(&lessons, old)?;
        edits::archive_items(transaction, &path, Archive::Notes, &content, &[old])?;
        content = lines::remove(&content, [old.span.clone()]);
    } else {
        ensure!(
            count < MAX_LESSONS,
            "there are {count} lessons, and {MAX_LESSONS} is the most; name the one to give up \
            with --replaces"
        );
        count += 1;
    }

    transaction.describe("seed lesson", &words);
    let item = file::dated_item(kit, Kind::Note, words);
    transaction.write(&path, SeedFile::new(&content).with_item(Section::Lessons, None, &item))?;
    Ok(format!("Saved lesson {count} of {MAX_LESSONS}."))
}

pub(super) fn select<'a>(lessons: &'a [Item], selector: &Selector) -> Result<&'a Item> {
    let entries: Vec<Entry> = lessons.iter().map(|item| item.entry.clone()).collect();
    let target = SelectorTarget { noun: "lesson", kind: Some(Kind::Note) };
    let id = &selector.select_exactly(&entries, target, |_| true)?.id;
    Ok(lessons.iter().find(|item| item.entry.id == *id).expect("it was selected from these"))
}
