//! Cuts a file of many entries into [`Block`]s: list items, lines, paragraphs and table rows.

use std::ops::Range;

use memkit_core::{Kind, dates};

use crate::lines::{Class, Line, is_conflict_marker};
use crate::syntax::fields;

#[derive(Clone, Debug)]
pub struct Block<'a> {
    pub line: usize,
    pub last_line: usize,
    pub span: Range<usize>,
    /// Without its bullet and check box, and with its further lines moved left.
    pub text: String,
    pub ticked: Option<bool>,
    pub shape: Shape,
    /// The nearest heading above it, the file's title aside.
    pub heading: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// With its indent.
    Bullet(usize),
    Plain,
    Row,
    /// A heading and all under it.
    Section,
}

/// `kind` says what the blocks hold, which decides where a heading or a bare line starts one.
pub fn split<'a>(lines: &[Line<'a>], kind: Kind) -> Vec<Block<'a>> {
    let mut blocks: Vec<Block> = Vec::new();
    let (mut heading, mut columns, mut open, mut blanks) = ("", Vec::new(), false, 0);
    // The level of the heading that is the open block's title, if one is.
    let mut section_level = None;
    for (at, line) in lines.iter().enumerate() {
        // Text copied from a web page has no-break spaces.
        let plain = line.text.replace('\u{a0}', " ");
        let trimmed = plain.trim();
        let block = |text: String, shape, ticked, heading| Block {
            line: line.number,
            last_line: line.number,
            span: line.start..line.end,
            text,
            ticked,
            shape,
            heading,
        };
        let current = blocks.last_mut().filter(|_| open);
        match line.class {
            Class::Hidden => continue,
            Class::Blank => {
                blanks += 1;
                continue;
            }
            Class::Heading(level)
                if !(current.is_some()
                    && section_level.is_some_and(|own| level > own)
                    && dates::find(line.text).is_none()) =>
            {
                open = level > 1 && heads_entry(line.title(), &lines[at + 1..], kind);
                section_level = open.then_some(level);
                if open {
                    let (ticked, title) = check_box(line.title());
                    blocks.push(block(title.to_owned(), Shape::Section, ticked, heading));
                } else {
                    heading =
                        if level > 1 || at > 0 && !blocks.is_empty() { line.title() } else { "" };
                }
            }
            _ if current.as_ref().is_some_and(|current| continues(current, line, blanks, kind)) => {
                let Some(current) = current else { continue };
                let depth = if let Shape::Bullet(indent) = current.shape { indent + 2 } else { 0 };
                current.text += &"\n".repeat(blanks + 1);
                current.text += &line.text[depth
                    .min(line.text.len() - line.text.trim_start_matches([' ', '\t']).len())..];
                current.span.end = line.end;
                current.last_line = line.number;
            }
            _ if is_rule(trimmed) || is_conflict_marker(trimmed) => open = false,
            _ if trimmed.starts_with('|') => {
                open = false;
                if lines
                    .get(at + 1)
                    .is_some_and(|next| next.text.contains('|') && is_rule(next.text.trim()))
                {
                    columns = cells(trimmed);
                } else {
                    blocks.push(block(
                        row_text(&columns, &cells(trimmed)),
                        Shape::Row,
                        None,
                        heading,
                    ));
                }
            }
            _ => {
                open = true;
                let item = bullet(trimmed);
                let (ticked, text) = check_box(item.unwrap_or(trimmed));
                blocks.push(block(
                    text.to_owned(),
                    if item.is_some() { Shape::Bullet(indent(line.text)) } else { Shape::Plain },
                    ticked,
                    heading,
                ));
            }
        }
        blanks = 0;
    }
    blocks.retain(|block| !block.text.trim().is_empty());
    blocks
}

/// Whether a heading is an entry's title, and not the name of a group of entries.
fn heads_entry(title: &str, rest: &[Line], kind: Kind) -> bool {
    let mut under = rest
        .iter()
        .take_while(|line| !matches!(line.class, Class::Heading(_)))
        .filter(|line| line.is_content());
    let dated = || {
        dates::find(title).is_some_and(|date| {
            title.split_whitespace().count() > title[date.range].split_whitespace().count() + 1
        })
    };
    // A heading of some length over prose is a statement, and the prose its reason.
    let is_about_it = |line: &Line| {
        let is_prose = bullet(line.text.trim()).is_none()
            && !line.text.starts_with(['|', '['])
            && dates::find(line.text).is_none_or(|date| date.range.start > 2);
        fields::is_label(line.text) || is_prose && title.split_whitespace().count() >= 3
    };
    kind != Kind::Note
        && (kind == Kind::Decision && dated()
            || check_box(title).0.is_some()
            || under.next().is_some_and(is_about_it))
}

fn continues(block: &Block, line: &Line, blanks: usize, kind: Kind) -> bool {
    let trimmed = line.text.trim();
    if block.shape == Shape::Section || line.class == Class::Fenced {
        return true;
    }
    let own = if let Shape::Bullet(indent) = block.shape { indent } else { 0 };
    let nested = indent(line.text) >= own + 2;
    if let Some(item) = bullet(trimmed) {
        // A nested check box or link stands for itself.
        return nested && !item.trim_start_matches('*').starts_with('[');
    }
    if nested || fields::is_label(trimmed) {
        return true;
    }
    // People type one entry to a line, and also wrap one over several.
    let last = block.text.lines().next_back().unwrap_or("");
    let is_full =
        last.chars().count() >= 70 && (kind != Kind::Waiting || block.shape != Shape::Plain);
    let goes_on =
        block.text.starts_with(char::is_uppercase) && trimmed.starts_with(char::is_lowercase);
    let wrapped = (is_full || goes_on) && !last.ends_with(['.', '!', '?', ')', '。']);
    let opens = trimmed.starts_with(['|', '[', '*'])
        || trimmed.split_once(": ").is_some_and(|(term, _)| term.len() < 30)
        || dates::find(trimmed).is_some_and(|date| date.range.start == 0);
    blanks == 0
        && !opens
        && !is_rule(trimmed)
        && !is_conflict_marker(trimmed)
        && (wrapped || block.shape != Shape::Plain && trimmed.starts_with(char::is_lowercase))
}

fn indent(line: &str) -> usize {
    line.chars()
        .map_while(|space| {
            [(' ', 1), ('\u{a0}', 1), ('\t', 4)].into_iter().find(|width| width.0 == space)
        })
        .map(|width| width.1)
        .sum()
}

/// What follows the bullet or the number that `line` starts with.
pub fn bullet(line: &str) -> Option<&str> {
    let digits = line.len() - line.trim_start_matches(|letter: char| letter.is_ascii_digit()).len();
    let rest = match digits {
        0 => line.strip_prefix(['-', '*', '+', '•', '◦', '▪', '‣', '·', '–', '—', '●', '・'])?,
        // "3. September" is a date.
        1..=3 if dates::find(line).is_none_or(|date| date.range.start > 0) => {
            line[digits..].strip_prefix(['.', ')'])?
        }
        _ => return None,
    };
    (rest.is_empty()
        || rest.starts_with(char::is_whitespace)
        || rest.starts_with('[')
        || line.starts_with(['•', '・']))
    .then(|| rest.trim_start())
}

pub(crate) const EMPTY_BOXES: [&str; 3] = ["[ ]", "[]", "☐"];

fn check_box(text: &str) -> (Option<bool>, &str) {
    let boxes = EMPTY_BOXES.map(|mark| (mark, false)).into_iter().chain(
        ["[x]", "[X]", "[ x]", "[x ]", "[✓]", "[✔]", "[-]", "☑", "☒"].map(|mark| (mark, true)),
    );
    let mut found = boxes.filter_map(|(mark, ticked)| {
        Some((
            Some(ticked),
            text.strip_prefix(mark).filter(|rest| !rest.starts_with('('))?.trim_start(),
        ))
    });
    found.next().unwrap_or((None, text))
}

/// A horizontal rule, or the line under a table's header.
fn is_rule(line: &str) -> bool {
    line.len() >= 3
        && line.chars().all(|sign| "-*_=|: ".contains(sign))
        && !line.chars().all(|sign| "| ".contains(sign))
}

fn cells(row: &str) -> Vec<String> {
    let unescaped = row.trim_matches('|').replace("\\|", "\0");
    unescaped.split('|').map(|cell| cell.trim().replace('\0', "|")).collect()
}

/// A row as an item would say it: a column that names a field gives a line of its own.
fn row_text(columns: &[String], cells: &[String]) -> String {
    let (mut words, mut labelled) = (Vec::new(), String::new());
    for (index, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
        match columns
            .get(index)
            .map(|column| format!("{column}: {cell}"))
            .filter(|line| fields::is_label(line))
        {
            Some(line) => labelled += &format!("\n{line}"),
            None => words.push(cell.as_str()),
        }
    }
    words.join(" — ") + &labelled
}
