//! Gives each line of a file its class.
//!
//! This is more forgiving than Markdown: a fence or a comment that is never closed is plain text,
//! so that one slip doesn't swallow every entry after it.

use super::line::{Class, Line};
use super::marks::{fence, heading_level, is_stamped_heading, is_underline};
use crate::syntax::front_matter_span;

/// The line between the two sides of a merge conflict, which underlines nothing.
const CONFLICT_DIVIDER: &str = "=======";

pub fn scan(text: &str) -> Vec<Line<'_>> {
    let mut lines = split(text);
    let front_matter = front_matter_span::locate(text).unwrap_or_default();
    let mut runs = RunFinder::default();

    let mut at = 0;
    while at < lines.len() {
        if front_matter.contains(&lines[at].start) {
            lines[at].class = Class::Hidden;
        } else if let Some(run) = runs.starting_at(&lines, at) {
            for line in &mut lines[at..=run.last] {
                line.class = run.class;
            }
            at = run.last;
        } else if at > 0 && underlines(&lines[at], &lines[at - 1]) {
            lines[at - 1].class = Class::Heading(1);
            lines[at].class = Class::Hidden;
        }
        at += 1;
    }
    lines
}

/// The lines, each with the class that it would have on its own.
fn split(text: &str) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    let mut start = 0;
    for whole in text.split_inclusive('\n') {
        let text = whole.trim_end_matches('\n');
        let class = match heading_level(text) {
            Some(level) => Class::Heading(level),
            None if text.trim().is_empty() => Class::Blank,
            None => Class::Text,
        };
        let end = start + whole.len();
        lines.push(Line { text, class, number: lines.len() + 1, start, end });
        start = end;
    }
    lines
}

fn underlines(line: &Line, above: &Line) -> bool {
    let signs = line.text.trim();
    above.class == Class::Text && is_underline(signs) && signs != CONFLICT_DIVIDER
}

/// The lines of one fence or comment.
struct Run {
    /// The index of its closing line.
    last: usize,
    class: Class,
}

/// Finds fences and comments, with one search for each kind of closing line.
#[derive(Default)]
struct RunFinder {
    backticks: Search,
    tildes: Search,
    comments: Search,
}

impl RunFinder {
    fn starting_at(&mut self, lines: &[Line], at: usize) -> Option<Run> {
        let line = lines[at].text.trim();
        if let Some(mark) = fence(line) {
            let search = if mark.starts_with('~') { &mut self.tildes } else { &mut self.backticks };
            let last = search.find(lines, at + 1, |other| closes_fence(other, mark))?;
            return Some(Run { last, class: Class::Fenced });
        }

        if !line.starts_with("<!--") {
            return None;
        }
        let last = self.comments.find(lines, at, |other| other.contains("-->"))?;
        // With words behind it, as in `<!-- why --> Use pnpm`, a comment hides no line.
        let ends_line = lines[last].text.trim_end().ends_with("-->");
        ends_line.then_some(Run { last, class: Class::Hidden })
    }
}

/// A fence is closed by as many of its signs or more, with nothing else on the line.
fn closes_fence(line: &str, mark: &str) -> bool {
    line.starts_with(mark) && fence(line) == Some(line)
}

/// The search for a closing line. It remembers where it gave up, so that a file full of unclosed
/// openings takes linear time.
#[derive(Default)]
struct Search {
    gave_up_at: usize,
}

impl Search {
    /// The first line from `from` on that `closes` accepts, unless a stamped heading comes first.
    fn find(
        &mut self,
        lines: &[Line],
        from: usize,
        closes: impl Fn(&str) -> bool,
    ) -> Option<usize> {
        for (at, line) in lines.iter().enumerate().skip(from.max(self.gave_up_at)) {
            if is_stamped_heading(line.text) {
                self.gave_up_at = at;
                return None;
            }
            if closes(line.text.trim()) {
                return Some(at);
            }
        }
        self.gave_up_at = lines.len();
        None
    }
}
