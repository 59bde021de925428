//! The `seed` layout's one file, section by section.

use std::ops::Range;

use memkit_core::{Kind, text};

use crate::lines::{self, Class, Line};
use crate::{Item, Parsed, diary, list};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Section {
    State,
    Scope,
    Decisions,
    Flags,
    HowWeWork,
    /// One that the user added.
    Own,
    Lessons,
    Full,
    Comp,
    Seed,
}

const HEADINGS: [(Section, &str); 9] = [
    (Section::State, "Current State"),
    (Section::Scope, "Scope"),
    (Section::Decisions, "Decision Log"),
    (Section::Flags, "Flags"),
    (Section::HowWeWork, "How We Work"),
    (Section::Lessons, "Lessons & Stances"),
    (Section::Full, "Full"),
    (Section::Comp, "Comp"),
    (Section::Seed, "seed"),
];

impl Section {
    pub fn named(heading: &str) -> Self {
        let plain = |heading: &str| {
            text::spaced_words(heading.split(['(', '—', ':']).next().unwrap_or(""))
                .replace(" and ", " ")
                .trim_start_matches(|sign: char| !sign.is_alphabetic())
                .to_owned()
        };
        HEADINGS
            .iter()
            .find(|known| plain(known.1) == plain(heading))
            .map_or(Self::Own, |known| known.0)
    }

    fn heading(self) -> &'static str {
        HEADINGS.iter().find(|known| known.0 == self).map_or("Notes", |known| known.1)
    }
}

/// A seed file, cut at its `##` headings.
pub struct SeedFile<'a> {
    text: &'a str,
    lines: Vec<Line<'a>>,
    /// Each section with its lines, the heading first.
    sections: Vec<(Section, Range<usize>)>,
}

/// Whether `text` has the headings of a seed file.
pub fn is_seed(text: &str) -> bool {
    SeedFile::new(text).sections.iter().filter(|section| section.0 != Section::Own).count() >= 3
}

pub(crate) fn parse(source: &str, text: &str) -> Parsed {
    let (file, mut parsed) = (SeedFile::new(text), Parsed::default());
    let first = file.sections.first().map_or(file.lines.len(), |section| section.1.start);
    parsed.extend(list::parse(source, &file.lines[..first], Kind::Note));
    for (section, range) in &file.sections {
        parsed.extend(read(source, *section, &file.lines[range.clone()]));
    }
    parsed
}

/// The entries of a section, given with its heading.
fn read(source: &str, section: Section, lines: &[Line]) -> Parsed {
    let body = &lines[1.min(lines.len())..];
    match section {
        // The briefing carries it, as it does a wake-up note.
        Section::State => Parsed::default(),
        Section::Decisions => list::parse(source, body, Kind::Decision),
        Section::Flags => list::parse(source, body, Kind::Waiting),
        Section::Full => diary::parse(source, body),
        Section::Comp => {
            let mut parsed = list::parse(source, body, Kind::Diary);
            parsed.items.reverse();
            parsed.items.iter_mut().for_each(|item| {
                item.moment =
                    item.entry.day().map(memkit_core::Moment::start_of).unwrap_or_default()
            });
            parsed
        }
        Section::Own | Section::Scope => list::parse(source, lines, Kind::Note),
        _ => list::parse(source, body, Kind::Note),
    }
}

impl<'a> SeedFile<'a> {
    pub fn new(text: &'a str) -> Self {
        let lines = lines::scan(text);
        let starts: Vec<usize> =
            (0..lines.len()).filter(|&at| lines[at].class == Class::Heading(2)).collect();
        let ends = starts.iter().skip(1).copied().chain([lines.len()]);
        let sections = starts
            .iter()
            .zip(ends)
            .map(|(&start, end)| (Section::named(lines[start].title()), start..end))
            .collect();
        Self { text, lines, sections }
    }

    /// Every section's kind and lines, the heading first.
    pub fn sections(&self) -> impl Iterator<Item = (Section, &[Line<'a>])> {
        self.sections.iter().map(|(section, range)| (*section, &self.lines[range.clone()]))
    }

    /// A section's lines, the heading first. Empty if the file lacks it.
    pub fn lines(&self, wanted: Section) -> &[Line<'a>] {
        self.sections().find(|section| section.0 == wanted).map_or(&[], |section| section.1)
    }

    /// The bytes under a section's heading, without empty lines at the end.
    pub fn span(&self, section: Section) -> Option<Range<usize>> {
        let lines = self.lines(section);
        Some(lines.first()?.end..lines::end_of(lines)?)
    }

    pub fn body(&self, section: Section) -> &'a str {
        self.span(section).map_or("", |span| &self.text[span])
    }

    pub fn items(&self, source: &str, section: Section) -> Vec<Item> {
        read(source, section, self.lines(section)).items
    }

    /// The seed as it must stay: all that stands under any such heading.
    pub fn seed(&self) -> String {
        let lines = self
            .sections()
            .filter(|section| section.0 == Section::Seed)
            .flat_map(|section| &section.1[1..]);
        lines.map(|line| line.text.trim_end()).collect::<Vec<_>>().join("\n").trim().to_owned()
    }

    /// The text with `body` under a section's heading.
    pub fn with_body(&self, section: Section, body: &str) -> String {
        let text = self.having(section.heading());
        let span = SeedFile::new(&text).span(section).unwrap_or(text.len()..text.len());
        lines::insert(
            &lines::replace(&text, span.clone(), ""),
            span.start,
            body.trim_start_matches('\n'),
            true,
        )
    }

    /// The text with a rendered item at the end of a section, or of its sub-heading that holds the
    /// word `group`.
    pub fn with_item(&self, section: Section, group: &str, item: &str) -> String {
        self.with_item_under(section.heading(), group, item)
    }

    /// Like [`Self::with_item`], for any heading. The section is added if it is new.
    pub fn with_item_under(&self, heading: &str, group: &str, item: &str) -> String {
        let text = self.having(heading);
        let file = SeedFile::new(&text);
        let mut lines = file.titled(heading).unwrap_or(&[]);
        let is_heading = |line: &Line| matches!(line.class, Class::Heading(_));
        if let Some(start) = lines.iter().skip(1).position(|line| {
            is_heading(line)
                && !group.is_empty()
                && text::spaced_words(line.title()).contains(&format!(" {group} "))
        }) {
            lines = &lines[start + 1..];
            lines = &lines
                [..lines.iter().skip(1).position(is_heading).map_or(lines.len(), |next| next + 1)];
        }
        list::add(&text, lines, item)
    }

    fn titled(&self, heading: &str) -> Option<&[Line<'a>]> {
        let wanted = Section::named(heading);
        self.sections()
            .find(|(section, lines)| {
                *section == wanted
                    && (wanted != Section::Own || lines[0].title().eq_ignore_ascii_case(heading))
            })
            .map(|section| section.1)
    }

    /// The text with the section `heading`, added above the seed if it is missing.
    fn having(&self, heading: &str) -> String {
        let above = [Section::Lessons, Section::Seed]
            .into_iter()
            .skip(usize::from(Section::named(heading) != Section::Own));
        let at =
            above.filter_map(|section| self.lines(section).first()).map(|line| line.start).next();
        match self.titled(heading) {
            Some(_) => self.text.to_owned(),
            None => lines::insert(
                self.text,
                at.unwrap_or(self.text.len()),
                &format!("## {heading}"),
                true,
            ),
        }
    }
}
