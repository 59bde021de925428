//! `seed respawn`: starts a fresh file with the seed and some lessons, and archives the old one.

use std::fmt;

use anyhow::Result;
use memkit_core::{Entry, Kind, Selector, text};
use memkit_pack::format::seed::{Section, SeedFile};
use memkit_pack::format::{self, Format, Weight};
use memkit_pack::transaction::Transaction;
use serde_json::json;

use super::file::{self, Opened};
use super::lesson;
use crate::kit::Kit;
use crate::templates;

#[derive(Debug)]
pub struct Respawned {
    pub lessons: usize,
    /// Where the old file is.
    pub archived: String,
    /// The open flags and the major decisions that went with it.
    pub left: Vec<Entry>,
}

/// `keep` names the lessons to carry over.
pub fn respawn(kit: &Kit, transaction: &mut Transaction, keep: &[Selector]) -> Result<Respawned> {
    let Opened { path, content } = file::open(kit, transaction)?;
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

    let archived = transaction.archive_copy(&path)?;
    transaction.write(&path, with_seed_of(&content, fresh))?;
    transaction.describe("seed respawn", "");
    Ok(Respawned {
        lessons: kept.len(),
        archived: kit.shown(&archived),
        left: still_in_force(&content),
    })
}

fn still_in_force(content: &str) -> Vec<Entry> {
    let mut items = format::parse_masked(Format::Seed, "", content).items;
    items.retain(|item| {
        let is_major = item.entry.kind == Kind::Decision && item.weight == Weight::Major;
        (is_major || item.entry.kind == Kind::Waiting) && !item.entry.is_over()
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

impl fmt::Display for Respawned {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let lessons = text::count(self.lessons, "lesson");
        write!(f, "Respawned with the seed and {lessons}; the old file is {}.", self.archived)?;
        if !self.left.is_empty() {
            write!(f, "\nThese left with it. Add them again, or run `memkit undo`:")?;
        }
        for entry in &self.left {
            let what = if entry.kind == Kind::Waiting { "open flag" } else { "major decision" };
            write!(f, "\n  {what}: {}", entry.title)?;
        }
        Ok(())
    }
}
