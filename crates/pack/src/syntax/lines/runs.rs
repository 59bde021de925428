//! Finds the fences and the comments, which run over several lines.
//!
//! This is more forgiving than Markdown: one that is never closed is plain text, so that one slip
//! doesn't swallow every entry after it.

use super::line::{Class, Line};
use super::marks::{END_MARK, fence, is_stamped_heading};

/// The lines of one fence or comment.
pub(super) struct Run {
    /// The index of its closing line.
    pub last: usize,
    pub class: Class,
}

/// Finds fences and comments, with one search for each kind of closing line.
#[derive(Default)]
pub(super) struct RunFinder {
    backticks: CloserSearch,
    tildes: CloserSearch,
    comments: CloserSearch,
}

impl RunFinder {
    pub(super) fn starting_at(&mut self, lines: &[Line], at: usize) -> Option<Run> {
        let line = lines[at].text.trim();
        if let Some(mark) = fence(line) {
            let search = if mark.starts_with('~') { &mut self.tildes } else { &mut self.backticks };
            let last = search.end_of_fence(lines, at + 1, mark)?;
            return Some(Run { last, class: Class::Fenced });
        }

        if !line.starts_with("<!--") {
            return None;
        }
        let last = self.comments.find(lines, at, |other| other.contains("-->"))?;
        // With words after it, as in `<!-- why --> Use pnpm`, a comment hides no line.
        let ends_line = lines[last].text.trim_end().ends_with("-->");
        ends_line.then_some(Run { last, class: Class::Hidden })
    }
}

/// A fence is closed by as many of its characters or more, with nothing else on the line.
fn closes_fence(line: &str, mark: &str) -> bool {
    line.starts_with(mark) && fence(line) == Some(line)
}

/// The search for a closing line. It remembers where it gave up, so that a file full of unclosed
/// openings takes linear time.
#[derive(Default)]
struct CloserSearch {
    gave_up_at: usize,
}

impl CloserSearch {
    /// The index of the line that closes a fence. A stamped heading is more often an entry after an
    /// unclosed fence than a quotation. So it counts as code only if a closing line comes before
    /// the next such heading, and leaves no fence open.
    fn end_of_fence(&mut self, lines: &[Line], from: usize, mark: &str) -> Option<usize> {
        let is_first_try = self.gave_up_at <= from;
        if let Some(end) = self.find(lines, from, |line| closes_fence(line, mark)) {
            return Some(end);
        }
        if !is_first_try {
            return None;
        }

        let heading = self.gave_up_at;
        let mut fences = Vec::new();
        for (at, line) in lines.iter().enumerate().skip(heading + 1) {
            // A quotation of one of our entries starts with its heading.
            let is_quoted = heading == from && fences.is_empty();
            let ends_entry = is_stamped_heading(line.text) || line.text.starts_with(END_MARK);
            if ends_entry && !is_quoted {
                break;
            }
            if fence(line.text.trim()).is_some() {
                fences.push(at);
            }
        }
        let end = *fences.first()?;
        (fences.len() % 2 == 1 && closes_fence(lines[end].text.trim(), mark)).then_some(end)
    }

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
