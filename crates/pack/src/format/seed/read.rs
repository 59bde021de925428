//! Reads each section of a seed file in the format that it has.

use memkit_core::{Kind, Moment};

use super::file::SeedFile;
use super::section::Section;
use crate::format::item::{Item, Parsed};
use crate::format::{diary, list};
use crate::syntax::imports;
use crate::syntax::lines::Line;

pub(crate) fn parse(path: &str, text: &str) -> Parsed {
    let file = SeedFile::new(text);
    let mut parsed = list::parse(path, file.introduction(), Kind::Note);
    for part in file.sections() {
        parsed.extend(read(path, part.section, part.lines));
    }
    parsed
}

impl SeedFile<'_> {
    /// The entries of one section. `path` is the file's, as their ids will have it.
    pub fn items(&self, path: &str, section: Section) -> Vec<Item> {
        read(path, section, self.lines(section)).items
    }
}

/// The entries of a section, given with its heading.
fn read(path: &str, section: Section, lines: &[Line]) -> Parsed {
    let body = lines.get(1..).unwrap_or(&[]);
    match section {
        // The state is the handoff, which the briefing shows.
        Section::State => Parsed::default(),
        Section::Decisions => list::parse(path, body, Kind::Decision),
        Section::Flags => list::parse(path, body, Kind::Waiting),
        Section::Full => {
            let mut parsed = diary::parse(path, body);
            for item in parsed.items.iter_mut().filter(|item| item.entry.body.contains('@')) {
                item.entry.body = imports::restored(&item.entry.body);
                item.entry.title = imports::restored(&item.entry.title);
            }
            parsed
        }
        Section::Comp => compressed_sessions(path, body),
        // Here the heading says what the notes are about, and becomes their summary.
        Section::Own | Section::Scope => list::parse(path, lines, Kind::Note),
        Section::HowWeWork | Section::Lessons | Section::Seed => {
            list::parse(path, body, Kind::Note)
        }
    }
}

/// Lines such as `- 2026-01-09: Shipped`, which stand newest first, as diary entries.
fn compressed_sessions(path: &str, lines: &[Line]) -> Parsed {
    let mut parsed = list::parse(path, lines, Kind::Diary);
    parsed.items.reverse();
    for item in &mut parsed.items {
        item.moment = item.entry.day().map(Moment::start_of).unwrap_or_default();
    }
    parsed
}
