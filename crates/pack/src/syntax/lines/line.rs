//! A [`Line`] with its [`Class`], and what a reader sees of a run of them.

use crate::syntax::record::RecordPart;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Class {
    Blank,
    Text,
    /// A heading, with its level.
    Heading(usize),
    /// Code, and the two fence lines around it.
    Fenced,
    /// Comments and front matter, which hold no entries.
    Hidden,
}

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// The line's text, without its line end.
    pub text: &'a str,
    pub class: Class,
    /// Counted from 1.
    pub number: usize,
    /// Its first byte in the file.
    pub start: usize,
    /// The byte after its line end.
    pub end: usize,
}

impl<'a> Line<'a> {
    /// A heading's words: `Plans` for `## Plans` and for `# Plans #`.
    pub fn title(&self) -> &'a str {
        self.text.trim().trim_start_matches('#').trim_end_matches(" #").trim()
    }

    /// Whether the line is neither blank nor hidden.
    pub fn is_content(&self) -> bool {
        !matches!(self.class, Class::Blank | Class::Hidden)
    }

    /// Whether the line is a setext heading: one with a line of `=` or `-` below it.
    pub(crate) fn is_underlined(&self) -> bool {
        self.is_heading() && !self.text.starts_with('#')
    }

    pub(crate) fn is_heading(&self) -> bool {
        self.level().is_some()
    }

    pub(crate) fn level(&self) -> Option<usize> {
        if let Class::Heading(level) = self.class { Some(level) } else { None }
    }

    /// Whether the line is prose or code, as opposed to a heading, a comment or a blank line.
    pub(crate) fn is_body(&self) -> bool {
        matches!(self.class, Class::Text | Class::Fenced)
    }

    /// The part of a decision record that the line is the heading of.
    pub(crate) fn record_part(&self) -> Option<RecordPart> {
        if self.is_heading() { RecordPart::named(self.title()) } else { None }
    }
}

/// What a reader sees of `lines`, with no two empty lines in a row and none at the ends.
pub fn visible(lines: &[Line]) -> String {
    let mut text = String::new();
    for line in lines {
        match line.class {
            Class::Hidden => {}
            Class::Blank if text.ends_with("\n\n") => {}
            Class::Blank => text.push('\n'),
            Class::Text | Class::Heading(_) | Class::Fenced => {
                text += line.text;
                text.push('\n');
            }
        }
    }
    text.trim_matches('\n').to_owned()
}

/// Whether `lines` hold anything but headings and comments.
pub fn has_text(lines: &[Line]) -> bool {
    lines.iter().any(Line::is_body)
}
