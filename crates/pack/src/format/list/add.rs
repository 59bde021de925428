//! Adds an item to a list, and never under a heading of the user's that may not suit it.

use super::headings::{MORE, says_done, says_open, says_superseded};
use super::write::OPEN_ITEM;
use crate::syntax::blocks::{self, ListKind, Shape};
use crate::syntax::lines::{self, Class, Gap, Line};

/// `text` with the rendered `item` among `lines`, above a heading such as "Done".
pub fn add(text: &str, lines: &[Line], item: &str) -> String {
    let first = lines.iter().find(|line| line.is_content());
    add_under(text, lines, first.and_then(Line::level).filter(|&level| level == 1), item)
}

/// Like [`add`], for the `lines` of a section, which start with its heading.
pub(crate) fn add_to_section(text: &str, lines: &[Line], item: &str) -> String {
    add_under(text, lines, lines.first().and_then(Line::level), item)
}

/// Adds `item`. `title_level` is the level of the first heading, if that is the list's title.
fn add_under(text: &str, lines: &[Line], title_level: Option<usize>, item: &str) -> String {
    let holds = if item.starts_with(OPEN_ITEM) { ListKind::OpenItems } else { ListKind::Decisions };
    let lines = &without_inner_headings(lines, holds)[..];
    let mut live = &lines[..lines.iter().position(ends_live_items).unwrap_or(lines.len())];
    if holds == ListKind::OpenItems
        && let Some(end) = end_of_open_section(lines)
    {
        live = &lines[..end];
    }
    let mut at = lines::end_of(live).or(lines.first().map(|line| line.start)).unwrap_or(text.len());

    // A bullet under bare lines would turn those into the list's introduction.
    let all = blocks::split(lines, ListKind::OpenItems);
    let is_bare = !all.is_empty() && all.iter().all(|block| block.shape == Shape::Plain);
    let item = if is_bare && holds == ListKind::OpenItems { &item["- ".len()..] } else { item };

    if let Some(level) = level_of_new_heading(live, title_level, holds) {
        let headed = format!("{} {MORE}\n\n{item}", "#".repeat(level));
        return lines::insert(text, at, &headed, Gap::Blank);
    }
    let blocks = blocks::split(live, holds);
    let last_bullet = blocks.iter().rfind(|block| block.shape == Shape::Bullet);
    // The item goes above a footer, unless a heading stands between.
    if let Some(last) = last_bullet.filter(|last| last.tick.is_some())
        && live.iter().all(|line| line.start < last.span.end || !line.is_heading())
        && blocks::above_end(live, holds) == last.above
    {
        at = last.span.end;
    }
    let follows_bullet = last_bullet.is_some_and(|last| last.span.end == at);
    lines::insert(text, at, item, if follows_bullet { Gap::None } else { Gap::Blank })
}

/// `lines` with the headings inside entries, such as `### Done` under `## Move the queue`,
/// reclassed so that they no longer count as headings.
fn without_inner_headings<'a>(lines: &[Line<'a>], holds: ListKind) -> Vec<Line<'a>> {
    let mut lines = lines.to_vec();
    let first = lines.first().map_or(0, |line| line.number);
    for block in blocks::split(&lines, holds).iter().filter(|block| block.shape == Shape::Section) {
        for line in &mut lines[block.line + 1 - first..=block.last_line - first] {
            if line.is_heading() {
                line.class = Class::Fenced;
            }
        }
    }
    lines
}

fn ends_live_items(line: &Line) -> bool {
    line.is_heading() && (says_done(line.title()) || says_superseded(line.title()))
}

/// The index of the line after the last section that any open item may go in, such as `## To do`.
fn end_of_open_section(lines: &[Line]) -> Option<usize> {
    // The file's title, or the heading of the list itself, says nothing.
    let is_open = |line: &Line| {
        line.is_heading() && line.class != Class::Heading(1) && says_open(line.title())
    };
    let heading = lines.iter().rposition(is_open)?;
    let length = lines[heading + 1..].iter().take_while(|line| !line.is_heading()).count();
    let end = heading + 1 + length;
    let mut above = blocks::above_end(&lines[..end], ListKind::OpenItems).to_vec();
    above.retain(|title| !says_open(title));
    above.is_empty().then_some(end)
}

/// The level of the heading that a new item needs above it, if it needs one.
fn level_of_new_heading(
    lines: &[Line],
    title_level: Option<usize>,
    holds: ListKind,
) -> Option<usize> {
    // Under an entry that is a heading, a bullet would be read as part of it.
    if let Some(last) = blocks::split(lines, holds).last()
        && last.shape == Shape::Section
    {
        return lines.iter().find(|line| line.number == last.line).and_then(Line::level);
    }

    let titled =
        lines.iter().filter(|line| line.is_heading()).skip(usize::from(title_level.is_some()));
    let headings: Vec<&Line> = titled.collect();

    // A new rule must not fall under `## Never`, nor a new item under `## Won't do` or `Later:`.
    let is_neutral = if holds == ListKind::OpenItems {
        blocks::above_end(lines, holds).iter().all(|title| says_open(title))
    } else {
        headings.last().is_none_or(|last| last.title() == MORE)
    };
    let outermost = headings.into_iter().filter_map(Line::level).min();
    (!is_neutral).then(|| outermost.unwrap_or(title_level.unwrap_or(1) + 1))
}
