//! Cuts a document at its headings.

use std::ops::Range;

use crate::syntax::lines::{Class, Line};

/// A heading and its own text, or the text above the first heading.
#[derive(Clone, Debug)]
pub struct Section<'a> {
    /// 0 for the text above the first heading.
    pub level: usize,
    pub title: &'a str,
    /// The enclosing headings, the outermost first.
    pub above: Vec<&'a str>,
    /// Line indexes, from its heading up to the next section.
    pub lines: Range<usize>,
}

/// Splits `lines` at each heading, unless `is_part` says that it continues the current section.
pub fn sections<'a>(
    lines: &[Line<'a>],
    is_part: impl Fn(&Line, &Section) -> bool,
) -> Vec<Section<'a>> {
    let mut all = Vec::new();
    let mut current = Section { level: 0, title: "", above: Vec::new(), lines: 0..0 };
    let mut open: Vec<(usize, &str)> = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        if let Class::Heading(level) = line.class
            && !is_part(line, &current)
        {
            open.retain(|&(outer, _)| outer < level);
            let above = open.iter().map(|&(_, title)| title).collect();
            open.push((level, line.title()));
            let next = Section { level, title: line.title(), above, lines: at..at };
            all.push(std::mem::replace(&mut current, next));
        }
        current.lines.end = at + 1;
    }
    all.push(current);
    all.retain(|section| !section.lines.is_empty());
    all
}
