//! Adds an item to a list, and a field to an item.

use chrono::NaiveDate;
use memkit_core::When;

use super::headings::{Heading, MORE};
use super::write::{OPEN_ITEM, when_fields};
use crate::format::item::Item;
use crate::syntax::blocks::{self, Holds, Shape};
use crate::syntax::bullet::{EMPTY_BOXES, bullet};
use crate::syntax::fields::{self, Field, FieldKey};
use crate::syntax::lines::{self, Class, Gap, Line};

/// `text` with the rendered `item` after the last of `lines`, but above a heading such as "Done".
pub fn add(text: &str, lines: &[Line], item: &str) -> String {
    let live = &lines[..lines.iter().position(ends_live_items).unwrap_or(lines.len())];
    let at = lines::end_of(live).or(lines.first().map(|line| line.start)).unwrap_or(text.len());

    let holds = if item.starts_with(OPEN_ITEM) { Holds::OpenItems } else { Holds::Decisions };
    if let Some(level) = level_of_new_heading(live, holds) {
        let headed = format!("{} {MORE}\n\n{item}", "#".repeat(level));
        return lines::insert(text, at, &headed, Gap::Blank);
    }

    // A bullet under bare lines would turn those into the list's introduction.
    let blocks = blocks::split(live, Holds::OpenItems);
    let is_bare = !blocks.is_empty() && blocks.iter().all(|block| block.shape == Shape::Plain);
    if is_bare && holds == Holds::OpenItems {
        return lines::insert(text, at, &item["- ".len()..], Gap::Blank);
    }

    let follows_bullet = blocks
        .last()
        .is_some_and(|last| last.span.end == at && matches!(last.shape, Shape::Bullet(_)));
    lines::insert(text, at, item, if follows_bullet { Gap::None } else { Gap::Blank })
}

fn ends_live_items(line: &Line) -> bool {
    if !line.is_heading() {
        return false;
    }
    let heading = Heading::new(line.title());
    heading.says_done() || heading.says_superseded()
}

/// The level of the heading that a new item needs above it, if it needs one.
fn level_of_new_heading(lines: &[Line], holds: Holds) -> Option<usize> {
    // Under an entry that is a heading, a bullet would be read as part of it.
    if let Some(last) = blocks::split(lines, holds).last()
        && last.shape == Shape::Section
    {
        return lines.iter().find(|line| line.number == last.line).and_then(level_below_title);
    }
    if holds == Holds::OpenItems {
        return None;
    }

    // A new rule must not fall under the user's last heading, which may be `## Never`. The first
    // line is the heading of the list itself.
    let last_heading = lines.iter().skip(1).rfind(|line| level_below_title(line).is_some())?;
    if last_heading.title() == MORE { None } else { level_below_title(last_heading) }
}

fn level_below_title(line: &Line) -> Option<usize> {
    if let Class::Heading(level @ 2..) = line.class { Some(level) } else { None }
}

/// A field that is added to an item in place.
#[derive(Clone, Copy, Debug)]
pub enum Annotation<'a> {
    /// This also ticks the item's box.
    Done(NaiveDate),
    When(&'a When),
    SupersededBy(&'a str),
}

/// `text` with a field added to the first line of `item`.
pub fn annotate(text: &str, item: &Item, annotation: Annotation) -> String {
    let line = text[item.span.clone()].lines().next().unwrap_or("").trim_end();
    let end = end_of_words(line);

    let mut words = line[..end].to_owned();
    if let Annotation::Done(_) = annotation
        && let Some(empty_box) = empty_box(line)
    {
        words = words.replacen(empty_box, "[x]", 1);
    }

    words += &match annotation {
        Annotation::Done(day) => fields::group(&[Field::single(FieldKey::Done, day)]),
        Annotation::When(when) => fields::group(&when_fields(&when.cues, &when.triggers)),
        Annotation::SupersededBy(successor) => {
            fields::group(&[Field::single(FieldKey::SupersededBy, successor)])
        }
    };
    lines::replace(text, item.span.start..item.span.start + end, &words)
}

/// Where a field goes: before a comment that ends the line, or inside a row's last cell.
fn end_of_words(line: &str) -> usize {
    if line.ends_with("-->")
        && let Some(comment) = line.rfind(" <!--")
    {
        return comment;
    }
    if line.starts_with('|') {
        return line.trim_end_matches('|').trim_end().len();
    }
    line.len()
}

/// The box of `- [ ] Call`, `## [ ] Call` or `☐ Call`, as it is written.
fn empty_box(line: &str) -> Option<&'static str> {
    let item = bullet(line.trim_start()).unwrap_or(line.trim_start_matches(['#', ' ']));
    EMPTY_BOXES.into_iter().find(|mark| item.starts_with(mark))
}
