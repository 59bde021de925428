//! `seed respawn`: starts a fresh file with the seed and some lessons, and archives the old one.

use anyhow::Result;
use memkit_core::{Entry, Kind, Message, Selector, message, text};
use memkit_pack::edits;
use memkit_pack::format::seed::{Section, SeedFile};
use memkit_pack::format::{self, Format, Weight};
use memkit_pack::transaction::Transaction;
use serde_json::json;

use super::{file, lesson};
use crate::kit::Kit;
use crate::ops::undo;
use crate::templates;

/// `keep` names the lessons to carry over.
pub fn respawn(kit: &Kit, transaction: &mut Transaction, keep: &[Selector]) -> Result<Message> {
    let (path, content) = file::open(kit, transaction)?;
    let lessons = SeedFile::new(&content).items(&kit.shown(&path), Section::Lessons);
    let mut kept = Vec::new();
    for selector in keep {
        kept.push(lesson::select(&lessons, selector)?.span.clone());
    }
    kept.sort_by_key(|span| span.start);
    kept.dedup();

    // The title and whatever else stands above the sections says whose file it is.
    let blank = kit.render(templates::SEED_MEMORY, json!({"project": ""}))?;
    let mut fresh =
        format!("{}{}", &content[..first_section(&content)], &blank[first_section(&blank)..]);
    for span in &kept {
        fresh = SeedFile::new(&fresh).with_item(Section::Lessons, None, &content[span.clone()]);
    }

    let archived = edits::archive_copy(transaction, &path)?;
    transaction.write(&path, with_seed_of(&content, fresh))?;
    transaction.describe("seed respawn", "");

    let (lessons, archived) = (text::count(kept.len(), "lesson"), kit.shown(&archived));
    let mut reply = message!("Respawned with the seed and {lessons}; the old file is {archived}.");
    let left = still_in_force(&content);
    if !left.is_empty() {
        let or_undo = undo::hint(kit).map(|undo| message!(", or run {}", undo));
        reply
            .push(message!("\nThese left with it. Add them again{}:", or_undo.unwrap_or_default()));
    }
    for entry in left {
        let what = if entry.kind == Kind::Waiting { "open flag" } else { "major decision" };
        reply.push(format!("\n  {what}: {}", entry.title));
    }
    Ok(reply)
}

fn still_in_force(content: &str) -> Vec<Entry> {
    let mut items = format::parse_masked(Format::Seed, "", content).items;
    items.retain(|item| {
        let is_major = item.entry.kind == Kind::Decision && item.weight == Weight::Major;
        (is_major || item.entry.kind == Kind::Waiting) && !item.entry.is_obsolete()
    });
    items.into_iter().map(|item| item.entry).collect()
}

/// The byte at which the first `##` heading starts.
fn first_section(content: &str) -> usize {
    SeedFile::new(content).sections().next().map_or(0, |first| first.lines[0].start)
}

/// `fresh`, which ends in an empty seed, with every seed section of `old` there, byte for byte.
fn with_seed_of(old: &str, mut fresh: String) -> String {
    let mut seed = String::new();
    for one in SeedFile::new(old).sections().filter(|one| one.section == Section::Seed) {
        seed += &old[one.lines[0].start..one.lines[one.lines.len() - 1].end];
    }
    if seed.is_empty() {
        return fresh;
    }

    let heading = SeedFile::new(&fresh).lines(Section::Seed).first().map(|line| line.start);
    fresh.truncate(heading.unwrap_or(fresh.len()));
    fresh + &seed
}
