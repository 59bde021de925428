//! What stands above a place in a file: its headings, and a line that announces a list.

use std::rc::Rc;

/// A longer line that ends in a colon is a sentence.
const CAPTION_BYTES: usize = 60;

#[derive(Default)]
pub(super) struct Outline<'a> {
    /// The enclosing headings with their levels, the outermost first.
    headings: Vec<(usize, &'a str)>,
    /// Their titles and the caption, which all the blocks below share.
    above: Rc<[&'a str]>,
}

impl<'a> Outline<'a> {
    /// Enters a heading, which closes those of its level or deeper. Without a `title` it only
    /// closes.
    pub(super) fn enter(&mut self, level: usize, title: Option<&'a str>) {
        self.headings.retain(|&(outer, _)| outer < level);
        self.headings.extend(title.map(|title| (level, title)));
        self.set_caption(None);
    }

    pub(super) fn set_caption(&mut self, caption: Option<&'a str>) {
        self.above = self.headings.iter().map(|&(_, title)| title).chain(caption).collect();
    }

    pub(super) fn above(&self) -> Rc<[&'a str]> {
        self.above.clone()
    }

    /// The nearest heading.
    pub(super) fn heading(&self) -> &'a str {
        self.headings.last().map_or("", |&(_, title)| title)
    }
}

/// Whether `line` introduces a list: `Before the release:` or `**Version 2**`.
pub(super) fn is_caption(line: &str) -> bool {
    let inside = line.strip_prefix("**").and_then(|rest| rest.strip_suffix("**"));
    let is_bold = inside.is_some_and(|words| !words.contains("**"));
    line.len() <= CAPTION_BYTES && (is_bold || line.ends_with([':', '：']))
}
