//! Gives each line of a file its class.

use super::line::{Class, Line};
use super::marks::{heading_level, is_conflict_marker, is_dashes, is_underline, visible_start};
use super::runs::RunFinder;
use crate::syntax::bullet::{bullet, check_box};
use crate::syntax::front_matter_span;

/// The line between the two sides of a merge conflict, which underlines nothing.
const CONFLICT_DIVIDER: &str = "=======";

/// A longer line above dashes is a paragraph above a rule.
const TITLE_BYTES: usize = 80;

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
        } else if is_dashes(lines[at].text.trim_end()) && is_under_title(&lines, at) {
            lines[at - 1].class = Class::Heading(2);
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
        let text = visible_start(whole.trim_end_matches('\n'));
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
    let underline = line.text.trim();
    above.class == Class::Text && is_underline(underline) && underline != CONFLICT_DIVIDER
}

/// Whether the dashes at `at` underline a heading. People also put a rule right under a paragraph,
/// so the line above must stand alone, and read like a title.
fn is_under_title(lines: &[Line], at: usize) -> bool {
    let [above @ .., title] = &lines[..at] else { return false };
    let words = title.text.trim_end();
    let reads_like_title = title.class == Class::Text
        && words.len() <= TITLE_BYTES
        && words.contains(char::is_alphanumeric)
        && !words.starts_with([' ', '\t', '|', '>', '['])
        && !words.ends_with(['.', '!', '。'])
        && bullet(words).is_none()
        && check_box(words).tick.is_none();
    let stands_alone = above.last().is_none_or(|line| {
        line.class != Class::Text
            || bullet(line.text).is_some() && !words.starts_with(char::is_lowercase)
    });

    // Just three dashes underline a heading only if text follows.
    let next = lines[at + 1..].iter().find(|line| line.class != Class::Blank);
    let heads_text = next.is_some_and(|line| line.class == Class::Text);
    reads_like_title && stands_alone && (heads_text || lines[at].text.trim_end().len() > 3)
}

/// The number of the first line with a merge conflict's marker, outside code.
pub fn first_conflict(text: &str) -> Option<usize> {
    let mut unfenced = scan(text).into_iter().filter(|line| line.class != Class::Fenced);
    unfenced.find(|line| is_conflict_marker(line.text)).map(|line| line.number)
}
