//! Changes one section of a seed file. A section that the file lacks is added first.

use memkit_core::text;

use super::file::SeedFile;
use super::section::Section;
use crate::format::list;
use crate::syntax::lines::{self, Gap, Line};

impl SeedFile<'_> {
    /// The text with `body` under a section's heading, in place of what stands there.
    pub fn with_body(&self, section: Section, body: &str) -> String {
        let text = self.with_section(section.heading());
        let span = SeedFile::new(&text).span(section).unwrap_or(text.len()..text.len());

        let emptied = lines::replace(&text, span.clone(), "");
        lines::insert(&emptied, span.start, body.trim_start_matches('\n'), Gap::Blank)
    }

    /// The text with a rendered item at the end of a section. With a `group` such as `major`, it
    /// goes under the sub-heading that holds this word, if there is one.
    pub fn with_item(&self, section: Section, group: Option<&str>, item: &str) -> String {
        self.add(section.heading(), group, item)
    }

    /// The text with a rendered item at the end of the section that has this heading.
    pub fn with_item_under(&self, heading: &str, item: &str) -> String {
        self.add(heading, None, item)
    }

    fn add(&self, heading: &str, group: Option<&str>, item: &str) -> String {
        let text = self.with_section(heading);
        let file = SeedFile::new(&text);
        let section = file.titled(heading).unwrap_or(&[]);
        let lines = group.and_then(|word| group_lines(section, word)).unwrap_or(section);
        list::add_to_section(&text, lines, item)
    }

    /// The lines of the section that `heading` names. A custom section must match by title.
    fn titled(&self, heading: &str) -> Option<&[Line<'_>]> {
        let wanted = Section::named(heading);
        let mut candidates =
            self.sections().filter(|part| part.section == wanted).map(|part| part.lines);
        if wanted == Section::Own {
            return candidates.find(|lines| lines[0].title().eq_ignore_ascii_case(heading));
        }
        candidates.next()
    }

    /// The text with the section `heading`, added if it is missing: above the seed, and if it is a
    /// custom one, above the lessons too.
    fn with_section(&self, heading: &str) -> String {
        if self.titled(heading).is_some() {
            return self.text.to_owned();
        }

        let goes_above: &[Section] = match Section::named(heading) {
            Section::Own => &[Section::Lessons, Section::Seed],
            _ => &[Section::Seed],
        };
        let next = goes_above.iter().find_map(|&section| self.lines(section).first());
        let at = next.map_or(self.text.len(), |line| line.start);
        lines::insert(self.text, at, &format!("## {heading}"), Gap::Blank)
    }
}

/// The lines from the section's first sub-heading that holds `word` up to the next heading.
fn group_lines<'a>(section: &'a [Line<'a>], word: &str) -> Option<&'a [Line<'a>]> {
    let word = format!(" {word} ");
    let body = section.get(1..)?;
    let start = body
        .iter()
        .position(|line| line.is_heading() && text::spaced_words(line.title()).contains(&word))?;

    let under = body[start + 1..].iter().take_while(|line| !line.is_heading()).count();
    Some(&body[start..=start + under])
}
