//! The guesses about where a block starts and ends.

use memkit_core::dates;

use super::block::{Block, Holds, Shape};
use super::table::is_rule;
use crate::syntax::bullet::{bullet, check_box, opens_with_date};
use crate::syntax::fields;
use crate::syntax::lines::{Class, Line, is_conflict_marker};

/// A heading with this many words may be a statement, and not just a name.
const STATEMENT_WORDS: usize = 3;
/// A line with this many characters may have been wrapped.
const FULL_LINE: usize = 70;
/// The `Term` of `Term: meaning` has fewer bytes than this.
const TERM_BYTES: usize = 30;
/// How much further than a bullet the lines that belong to it are indented.
pub(super) const NESTING: usize = 2;

/// Whether a heading is a block's title, and not the name of a group of blocks.
pub(super) fn heads_block(title: &str, below: &[Line], holds: Holds) -> bool {
    if holds == Holds::Notes {
        return false;
    }
    if holds == Holds::Decisions && is_dated_statement(title) {
        return true;
    }
    // `## [ ] Order the oven`
    if check_box(title).ticked.is_some() {
        return true;
    }

    let first = below.iter().find(|line| line.is_content());
    first.is_some_and(|line| !line.is_heading() && explains(line.text, title))
}

/// `2026-01-09 Use Postgres` says something; `2026-01-09 Meeting` only names a group.
fn is_dated_statement(title: &str) -> bool {
    let Some(date) = dates::find(title) else { return false };
    word_count(title) >= word_count(&title[date.range]) + 2
}

/// Whether the first line under a heading is about that heading: a label such as `**Why:** cost`,
/// or prose under a statement such as `We bake at night`.
fn explains(line: &str, title: &str) -> bool {
    fields::is_label(line) || is_prose(line) && word_count(title) >= STATEMENT_WORDS
}

/// Prose is no item, row or link, and doesn't open with a date, even one behind `**`.
fn is_prose(line: &str) -> bool {
    bullet(line.trim()).is_none()
        && !line.starts_with(['|', '['])
        && dates::find(line).is_none_or(|date| date.range.start > "**".len())
}

fn word_count(text: &str) -> usize {
    text.split_whitespace().count()
}

/// Whether `line`, which comes after `blanks` empty lines, belongs to `block`.
pub(super) fn continues(block: &Block, line: &Line, blanks: usize, holds: Holds) -> bool {
    if block.shape == Shape::Section || line.class == Class::Fenced {
        return true;
    }

    let trimmed = line.text.trim();
    let own_indent = if let Shape::Bullet(indent) = block.shape { indent } else { 0 };
    let is_nested = indent(line.text) >= own_indent + NESTING;
    if let Some(item) = bullet(trimmed) {
        // A nested `- [ ] box` or `- **[link](a.md)**` stands for itself.
        return is_nested && !item.trim_start_matches('*').starts_with('[');
    }
    if is_nested || fields::is_label(trimmed) {
        return true;
    }

    // People type one item to a line, and also wrap one over several.
    blanks == 0 && !starts_afresh(trimmed) && is_wrapped(block, trimmed, holds)
}

/// Lines that are never the rest of a sentence: `| row |`, `[link](a.md)`, `**Bold**`,
/// `Term: meaning`, `2026-01-09 text`, `---` and `<<<<<<< HEAD`.
fn starts_afresh(line: &str) -> bool {
    line.starts_with(['|', '[', '*'])
        || line.split_once(": ").is_some_and(|(term, _)| term.len() < TERM_BYTES)
        || opens_with_date(line)
        || is_rule(line)
        || is_conflict_marker(line)
}

/// Whether `next` reads as the rest of the block's last line.
fn is_wrapped(block: &Block, next: &str, holds: Holds) -> bool {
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
    let is_one_to_a_line = holds == Holds::OpenItems && block.shape == Shape::Plain;
    !is_one_to_a_line && last.chars().count() >= FULL_LINE
}

/// The width of the white space that `line` starts with.
pub(super) fn indent(line: &str) -> usize {
    let widths = line.chars().map_while(|sign| match sign {
        ' ' | '\u{a0}' => Some(1),
        '\t' => Some(4),
        _ => None,
    });
    widths.sum()
}
