//! The guesses about where a block starts and ends.

use memkit_core::{dates, text};

use super::block::{Block, EMPTY_LIST, ListKind, Shape};
use super::outline::is_caption;
use super::table::is_rule;
use crate::syntax::bullet::{bullet, check_box, has_box, opens_with_date};
use crate::syntax::fields;
use crate::syntax::lines::{Class, Line, is_conflict_marker};
use crate::syntax::record::RecordPart;

/// A heading with this many words may be a statement, and not just a name.
const STATEMENT_WORDS: usize = 3;
/// Verbs that make a statement of even a two-word heading: `Use Postgres`.
const DECISION_VERBS: [&str; 9] =
    ["use", "adopt", "choose", "prefer", "keep", "drop", "avoid", "remove", "no"];
/// A line with this many characters may have been wrapped.
const FULL_LINE: usize = 70;
/// The `Term` of `Term: meaning` has fewer bytes than this.
const TERM_BYTES: usize = 30;
/// How much further than a bullet the lines that belong to it are indented.
pub(super) const NESTING: usize = 2;

/// Whether a heading is a block's title, and not the name of a group of blocks.
pub(super) fn heads_block(title: &str, below: &[Line], holds: ListKind) -> bool {
    if holds == ListKind::Notes {
        return false;
    }
    if holds == ListKind::Decisions && (is_dated_statement(title) || starts_record(title, below)) {
        return true;
    }
    // `## [ ] Order the oven`
    if check_box(title).tick.is_some() {
        return true;
    }
    // The words between a heading and its boxes introduce them.
    let is_box =
        |line: &Line| line.class == Class::Text && has_box(line.text) || line.text == EMPTY_LIST;
    if holds == ListKind::OpenItems
        && below.iter().take_while(|line| !line.is_heading()).any(is_box)
    {
        return false;
    }

    let first = below.iter().find(|line| line.is_content());
    first.is_some_and(|line| !line.is_heading() && explains(line.text, title))
}

/// Whether the parts of a decision record follow: `## Rationale` after `## Decision` and its text,
/// or `### Context` right under `## Use Postgres`.
fn starts_record(title: &str, below: &[Line]) -> bool {
    let this_part = RecordPart::named(title);
    let mut content = below.iter().filter(|line| line.is_content());
    let next =
        if this_part.is_some() { content.find(|line| line.is_heading()) } else { content.next() };
    let part = next.and_then(Line::record_part);
    // `## 2026-01-09` and `## Decisions` only name a group.
    let is_named =
        title.contains(char::is_alphabetic) && !title.to_lowercase().ends_with("decisions");
    part.is_some() && part != this_part && is_named
}

/// `2026-01-09 Use Postgres` says something; `2026-01-09 Meeting` only names a group.
fn is_dated_statement(title: &str) -> bool {
    let Some(date) = dates::find(title) else { return false };
    word_count(title) >= word_count(&title[date.range]) + 2
}

/// Whether the first line under a heading is about that heading: a label such as `**Why:** cost`,
/// or prose under a statement such as `We bake at night`.
fn explains(line: &str, title: &str) -> bool {
    fields::is_label(line) || is_prose(line) && is_statement(title)
}

fn is_statement(title: &str) -> bool {
    let first = title.split_once(' ').map(|(first, _)| first.to_lowercase());
    word_count(title) >= STATEMENT_WORDS
        || first.is_some_and(|word| DECISION_VERBS.contains(&&*word))
}

/// Prose is no item, row or link, and doesn't open with a date, even one after `**`.
fn is_prose(line: &str) -> bool {
    bullet(line.trim()).is_none()
        && !line.starts_with(['|', '['])
        && !is_caption(line.trim())
        && dates::find(line).is_none_or(|date| date.range.start > "**".len())
}

fn word_count(text: &str) -> usize {
    text.split_whitespace().count()
}

/// Whether `line`, which comes after `blanks` empty lines, belongs to `block`.
pub(super) fn continues(block: &Block, line: &Line, blanks: usize, holds: ListKind) -> bool {
    if line.class == Class::Fenced {
        return true;
    }
    let plain = text::strip_ansi(line.text);
    // A check box starts an item, however deep it is nested.
    if has_box(&plain) && (holds == ListKind::OpenItems || block.shape != Shape::Section) {
        return false;
    }
    if block.shape == Shape::Section {
        return true;
    }

    let trimmed = plain.trim();
    let is_bare = block.shape == Shape::Plain && block.tick.is_none();
    let is_nested = indent(line.text) >= if is_bare { 0 } else { block.indent } + NESTING;
    if let Some(item) = bullet(trimmed) {
        // In an index, a nested link is an item too: `- **[link](a.md)**`.
        let is_link = holds == ListKind::Notes && item.trim_start_matches('*').starts_with('[');
        // Under `Still open:` or `3/25/08`, the bullets are the items.
        let is_announced = is_bare
            && holds != ListKind::Notes
            && (is_caption(&block.text) || !block.text.contains(char::is_alphabetic));
        return is_nested && !is_link && !is_announced;
    }
    if is_nested || fields::is_label(trimmed) {
        return true;
    }

    // People type one item to a line, and also wrap one over several.
    blanks == 0 && !starts_new_block(trimmed) && is_wrapped(block, trimmed, holds)
}

/// Lines that are never the rest of a sentence: `| row |`, `[link](a.md)`, `**Bold**`,
/// `Term: meaning`, `2026-01-09 text`, `---` and `<<<<<<< HEAD`.
fn starts_new_block(line: &str) -> bool {
    line.starts_with(['|', '[', '*'])
        || line.split_once(": ").is_some_and(|(term, _)| term.len() < TERM_BYTES)
        || is_caption(line) && !line.starts_with(char::is_lowercase)
        || opens_with_date(line)
        || is_rule(line)
        || is_conflict_marker(line)
}

/// Whether `next` reads as the rest of the block's last line.
fn is_wrapped(block: &Block, next: &str, holds: ListKind) -> bool {
    let is_lower_case = next.starts_with(char::is_lowercase);
    // `- Ask Sam`, then `about the oven`.
    if is_lower_case && block.shape != Shape::Plain {
        return true;
    }

    let last = block.text.lines().next_back().unwrap_or("");
    if last.ends_with(['.', '!', '?', ')', '。']) {
        return false;
    }
    // `Ask Sam`, then `about the oven`. But `buy milk`, then `call Sam`, are two.
    if is_lower_case && block.text.starts_with(char::is_uppercase) {
        return true;
    }

    // Open items on bare lines are one to a line, however long.
    let is_one_to_a_line = holds == ListKind::OpenItems && block.shape == Shape::Plain;
    !is_one_to_a_line && last.chars().count() >= FULL_LINE
}

/// The width of the white space that `line` starts with.
pub(super) fn indent(line: &str) -> usize {
    let widths = line.chars().map_while(|ch| match ch {
        ' ' | '\u{a0}' => Some(1),
        '\t' => Some(4),
        _ => None,
    });
    widths.sum()
}
