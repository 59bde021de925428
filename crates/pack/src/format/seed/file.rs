//! A seed file, cut at its `##` headings.

use std::ops::Range;

use super::section::Section;
use crate::syntax::lines::{self, Class, Line};

/// A file with this many of our headings is a seed file.
const KNOWN_SECTIONS: usize = 3;

pub struct SeedFile<'a> {
    pub(super) text: &'a str,
    lines: Vec<Line<'a>>,
    /// Each section with its range in `lines`, from its heading on.
    sections: Vec<(Section, Range<usize>)>,
}

/// One section of a file.
#[derive(Clone, Copy, Debug)]
pub struct SectionLines<'a> {
    pub section: Section,
    /// The section's lines, starting with its heading.
    pub lines: &'a [Line<'a>],
}

/// Whether `text` has the headings of a seed file.
pub fn is_seed(text: &str) -> bool {
    let file = SeedFile::new(text);
    file.sections().filter(|part| part.section != Section::Own).count() >= KNOWN_SECTIONS
}

impl<'a> SeedFile<'a> {
    pub fn new(text: &'a str) -> Self {
        let lines = lines::scan(text);
        let mut sections = Vec::new();
        for (at, line) in lines.iter().enumerate() {
            if line.class == Class::Heading(2) && !line.is_underlined() {
                sections.push((Section::named(line.title()), at..at + 1));
            } else if let Some((_, range)) = sections.last_mut() {
                range.end = at + 1;
            }
        }
        Self { text, lines, sections }
    }

    /// Every section, in the order of the file.
    pub fn sections(&self) -> impl Iterator<Item = SectionLines<'_>> {
        self.sections.iter().map(|(section, range)| SectionLines {
            section: *section,
            lines: &self.lines[range.clone()],
        })
    }

    /// A section's lines, the heading first. Empty if the file lacks it.
    pub fn lines(&self, wanted: Section) -> &[Line<'a>] {
        let found = self.sections.iter().find(|(section, _)| *section == wanted);
        found.map_or(&[], |(_, range)| &self.lines[range.clone()])
    }

    /// The bytes under a section's heading, without empty lines at the end.
    pub fn span(&self, section: Section) -> Option<Range<usize>> {
        let lines = self.lines(section);
        Some(lines.first()?.end..lines::end_of(lines)?)
    }

    pub fn body(&self, section: Section) -> &'a str {
        self.span(section).map_or("", |span| &self.text[span])
    }

    /// The text under all `seed` headings, which must never change.
    pub fn seed(&self) -> String {
        let seeds = self.sections().filter(|part| part.section == Section::Seed);
        let lines: Vec<&str> =
            seeds.flat_map(|part| &part.lines[1..]).map(|line| line.text.trim_end()).collect();
        lines.join("\n").trim().to_owned()
    }

    /// The lines above the first section.
    pub(super) fn introduction(&self) -> &[Line<'a>] {
        self.sections.first().map_or(&self.lines, |(_, range)| &self.lines[..range.start])
    }
}
