//! The handoff: what the last session left for the next, wherever the layout keeps it.

use std::fs;

use chrono::{DateTime, Local, NaiveDate};
use memkit_core::{Problem, dates, hash, text};

use crate::lines::{self, Class, Line};
use crate::seed::{Section, SeedFile};
use crate::{Layout, Part, Project};

#[derive(Debug)]
pub struct Handoff {
    pub source: String,
    pub line: usize,
    /// As it stands in the file.
    pub text: String,
}

impl Handoff {
    /// `None` if the project has no such file.
    pub fn read(project: &Project) -> Result<Option<Self>, Problem> {
        Ok(project
            .read(&project.file(Part::Handoff))?
            .map(|content| Self::in_text(project, &content)))
    }

    /// The handoff in `content`, the text of the file that holds it.
    pub fn in_text(project: &Project, content: &str) -> Self {
        let source = project.shown(&project.file(Part::Handoff));
        let Layout::Seed(_) = project.layout else {
            return Self { source, line: 1, text: content.to_owned() };
        };
        let file = SeedFile::new(content);
        Self {
            source,
            line: file.lines(Section::State).first().map_or(1, |line| line.number),
            text: file.body(Section::State).trim_start().to_owned(),
        }
    }

    /// Whether nobody has written anything in it yet.
    pub fn is_blank(&self) -> bool {
        let is_label = |line: &Line| {
            line.text.trim_end_matches([' ', '*']).ends_with(':')
                || line.text.starts_with("Updated:")
        };
        !lines::scan(&self.text)
            .iter()
            .any(|line| matches!(line.class, Class::Text | Class::Fenced) && !is_label(line))
    }

    /// What Claude is shown of it.
    pub fn visible(&self) -> String {
        lines::visible(&lines::scan(&self.text))
    }

    pub fn digest(&self) -> u64 {
        hash(&self.text)
    }

    /// The day that it says it was written, or else the day that its file last changed.
    pub fn written(&self, project: &Project) -> Option<NaiveDate> {
        let lines = lines::scan(&self.text);
        let is_stamp = |line: &&Line| {
            let words = text::spaced_words(line.text);
            let labelled =
                [" updated ", " last updated ", " written ", " date ", " last session ", " as of "]
                    .iter()
                    .any(|label| words.starts_with(label));
            line.is_content()
                && (labelled
                    || matches!(line.class, Class::Heading(_))
                    || dates::find(line.text).is_some_and(|found| found.range.start <= 2))
        };
        let stated = lines.iter().filter(is_stamp).find_map(|line| dates::find(line.text)?.day());
        stated.or_else(|| {
            Some(
                DateTime::<Local>::from(
                    fs::metadata(project.file(Part::Handoff)).ok()?.modified().ok()?,
                )
                .date_naive(),
            )
        })
    }

    /// The text under the heading that names the state, for a handoff that keeps the old one.
    pub fn state(&self) -> String {
        let lines = lines::scan(&self.text);
        let is_state = |line: &Line| {
            [" state ", " status ", " where "]
                .iter()
                .any(|word| text::spaced_words(line.title()).contains(word))
        };
        let under = lines
            .iter()
            .skip_while(|line| !(matches!(line.class, Class::Heading(2..)) && is_state(line)))
            .skip(1);
        lines::visible(
            &under
                .take_while(|line| !matches!(line.class, Class::Heading(..=2)))
                .copied()
                .collect::<Vec<_>>(),
        )
    }
}
