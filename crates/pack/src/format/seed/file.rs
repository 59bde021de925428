//! A seed file, cut at its `##` headings.

use std::ops::Range;

use super::section::Section;
use crate::syntax::lines::{self, Class, Line};

/// A file with this many of our headings is a seed file.
const KNOWN_SECTIONS: usize = 3;

pub struct SeedFile<'a> {
    pub(super) text: &'a str,
    lines: Vec<Line<'a>>,
    starts: Vec<SectionStart>,
}

struct SectionStart {
    section: Section,
    /// The index of its heading among the lines.
    at: usize,
}

/// One section of a file.
#[derive(Clone, Copy, Debug)]
pub struct SectionLines<'a> {
    pub section: Section,
    /// The heading first.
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
        let mut starts = Vec::new();
        for (at, line) in lines.iter().enumerate() {
            if line.class == Class::Heading(2) && !line.is_underlined() {
                starts.push(SectionStart { section: Section::named(line.title()), at });
            }
        }
        Self { text, lines, starts }
    }

    /// Every section, in the order of the file.
    pub fn sections(&self) -> impl Iterator<Item = SectionLines<'_>> {
        (0..self.starts.len()).map(|index| SectionLines {
            section: self.starts[index].section,
            lines: self.lines_of(index),
        })
    }

    /// A section's lines, the heading first. Empty if the file lacks it.
    pub fn lines(&self, wanted: Section) -> &[Line<'a>] {
        match self.starts.iter().position(|start| start.section == wanted) {
            Some(index) => self.lines_of(index),
            None => &[],
        }
    }

    /// The bytes under a section's heading, without empty lines at the end.
    pub fn span(&self, section: Section) -> Option<Range<usize>> {
        let lines = self.lines(section);
        Some(lines.first()?.end..lines::end_of(lines)?)
    }

    pub fn body(&self, section: Section) -> &'a str {
        self.span(section).map_or("", |span| &self.text[span])
    }

    /// The seed as it must stay: all that stands under any such heading.
    pub fn seed(&self) -> String {
        let seeds = self.sections().filter(|part| part.section == Section::Seed);
        let lines: Vec<&str> =
            seeds.flat_map(|part| &part.lines[1..]).map(|line| line.text.trim_end()).collect();
        lines.join("\n").trim().to_owned()
    }

    /// The lines above the first section.
    pub(super) fn introduction(&self) -> &[Line<'a>] {
        &self.lines[..self.start_of(0)]
    }

    fn lines_of(&self, index: usize) -> &[Line<'a>] {
        &self.lines[self.start_of(index)..self.start_of(index + 1)]
    }

    /// The index of a section's first line. Past the last section, the end of the file.
    fn start_of(&self, index: usize) -> usize {
        self.starts.get(index).map_or(self.lines.len(), |start| start.at)
    }
}
